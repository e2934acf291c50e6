import { z } from 'zod'
import { seoSchema } from '../article/kind'
import { auditSchema, findingSchema } from '../audit/schema'
import { boxSchema, textRangeSchema } from '../document/snapshot'
import { upperFirst } from '../format/words'
import { changeMarkSchema } from '../refresh/change'

export const retractionSchema = z.object({
  /** An ISO date, or a year. */
  date: z.string().nullable(),
  /** The DOI of the publisher's notice. */
  notice: z.string().nullable(),
  /** Absent for a plain retraction. */
  kind: z.enum(['withdrawal', 'removal', 'partial']).optional(),
})
export type Retraction = z.infer<typeof retractionSchema>

const WORDS = { withdrawal: 'withdrawn', removal: 'removed by its publisher', partial: 'partly retracted' }

/** Completes "The work has been …". */
export function retractionWord({ kind }: Retraction): string {
  return kind ? WORDS[kind] : 'retracted'
}

/** As every view and export words it. */
export function describeRetraction(retraction: Retraction): string {
  const words = upperFirst(retractionWord(retraction))
  return retraction.date ? `${words} in ${retraction.date.slice(0, 4)}` : words
}

export const verdictSchema = z.enum([
  'quoted',
  'supported',
  'partly',
  'unsupported',
  'uncited',
  'unchecked',
  'analysis',
])
export type Verdict = z.infer<typeof verdictSchema>

/** A run of text in one style; `math` is TeX. There is no link or HTML span: a report's text is only ever text. */
const spanSchema = z.object({
  text: z.string(),
  style: z.enum(['plain', 'strong', 'emphasis', 'code', 'math']),
})
export type Span = z.infer<typeof spanSchema>

/** A figure that code has worked out again from the sentence's citations. */
const calculationSchema = z.object({
  expression: z.string(),
  /** Of a long sum, only the first. */
  inputs: z.array(
    z.object({
      text: z.string(),
      value: z.number(),
      /** A cell's row, column and unit, or the sentence that states it. */
      place: z.string(),
      /** The source's row or sentence, and where `text` starts in it. These outlast a renumbering of citations. */
      line: z.string().optional(),
      offset: z.int().nonnegative().optional(),
    }),
  ),
  /** In full, with the scale of its inputs. A percentage is 6.7, not 0.067. */
  value: z.number(),
  /** What each of the sentence's `calculations` comes to, for the reader: "320 million", "6.667%". */
  results: z.array(z.string()).optional(),
})

export const sentenceSchema = z.object({
  spans: z.array(spanSchema),
  /** Citation numbers, ascending. */
  citations: z.array(z.int().positive()),
  /** Null for words that claim nothing: a label, a lead-in, or Footnote's own notice. */
  verdict: verdictSchema.nullable(),
  /** Why the sentence is doubted, for the reader. */
  reason: z.string().nullable(),
  /** The arithmetic that its derived figures come from, where code has recomputed them. */
  calculations: z.array(z.string()).optional(),
  /** The first of those, with the inputs of them all. */
  calculation: calculationSchema.optional(),
  /** Its figures that were neither found nor recomputed. While it has any, it is a doubt and cannot be supported. */
  unfound: z.array(z.string()).optional(),
  /** It cites a picture, which no judge is shown, so it stays `unchecked`. */
  isFromPicture: z.literal(true).optional(),
  /** Who gave the verdict: code, the chat model, or the small checking model. Null while nothing has. */
  judge: z.enum(['code', 'model', 'local']).nullable(),
  /** What the user has done with it. An accepted doubt keeps its verdict. */
  review: z.enum(['accepted', 'rewritten']).optional(),
  /** The user has changed it, and it is `unchecked` until its check is done. */
  awaitsCheck: z.literal(true).optional(),
  /** What an audit found, the gravest first. */
  findings: z.array(findingSchema).optional(),
  /** In an audit: the works that it cites, as places among the audit's references. */
  references: z.array(z.int().nonnegative()).optional(),
  /** Only in a refreshed report. */
  change: changeMarkSchema.optional(),
})
export type Sentence = z.infer<typeof sentenceSchema>

const sentencesSchema = z.array(sentenceSchema)

/** How many independent sources a key finding cites, apart from retracted ones. */
const sourceCountSchema = z.object({ sources: z.int().nonnegative() })
export type SourceCount = z.infer<typeof sourceCountSchema>

/** Rows of a source's table, with what is needed to read them. */
export const quotedTableSchema = z.object({
  caption: z.string().nullable(),
  unit: z.string().nullable(),
  columns: z.array(z.string()),
  /** The label over the group of rows that the first is in, such as "Current assets". */
  section: z.string().optional(),
  rows: z.array(z.array(z.string())),
})
export type QuotedTable = z.infer<typeof quotedTableSchema>

/** A chart of a table's own cells. It holds no values. */
export const chartSchema = z.object({
  kind: z.enum(['bar', 'line', 'scatter']),
  title: z.string(),
  /** The column that names the rows or, in a scatter chart, places them. Columns count from 0. */
  x: z.int().nonnegative(),
  /** The columns whose figures are drawn. */
  y: z.array(z.int().nonnegative()),
  /** Each row is a series, and the headings of `y` run along the axis, as the years of a financial statement do. */
  isByRow: z.literal(true).optional(),
})
export type Chart = z.infer<typeof chartSchema>

export const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('heading'), level: z.union([z.literal(2), z.literal(3)]), text: z.string() }),
  z.object({ type: z.literal('paragraph'), sentences: sentencesSchema }),
  /** `context` places a source's own words: the heading above them, or their table's header row. */
  z.object({
    type: z.literal('quote'),
    sentences: sentencesSchema,
    context: z.string().nullable(),
    table: quotedTableSchema.optional(),
  }),
  /** The key findings are the list that has a `confidence`, as stored reports name it: a count for each item. */
  z.object({
    type: z.literal('list'),
    ordered: z.boolean(),
    items: z.array(sentencesSchema),
    confidence: z.array(sourceCountSchema).optional(),
  }),
  /** Every row has as many cells as the header. */
  z.object({
    type: z.literal('table'),
    header: z.array(z.string()),
    rows: z.array(z.array(sentencesSchema)),
    chart: chartSchema.optional(),
  }),
  z.object({ type: z.literal('code'), text: z.string() }),
  z.object({ type: z.literal('math'), tex: z.string() }),
])
export type Block = z.infer<typeof blockSchema>
export type TableBlock = Extract<Block, { type: 'table' }>

/** A statement of SQL that code has run, with the first rows of its result. */
export const querySchema = z.object({
  sql: z.string(),
  columns: z.array(z.string()),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
  rowCount: z.int(),
  /** That of the tables that it read. */
  unit: z.string().nullable(),
  /** The first of the source's rows that the result comes from, and their count, which is null where it is unknown. */
  used: z.array(textRangeSchema),
  usedCount: z.int().nullable(),
})
export type Query = z.infer<typeof querySchema>

/** One passage of one snapshot. `quote` is always that snapshot's text from `start` to `end`. */
export const citationSchema = textRangeSchema.extend({
  number: z.int().positive(),
  snapshotId: z.string(),
  /** An absolute path, or an http or https address. */
  source: z.string(),
  /** As the user knows it: a path within their folder, or an address without its scheme. */
  name: z.string(),
  title: z.string(),
  page: z.int().positive().nullable(),
  /** Where a person finds it: "p. 3", "slide 2", "Sales, row 14", "00:12:34" or "§ Methods". */
  locator: z.string().nullable().default(null),
  quote: z.string(),
  /** The part of its page that was read as a picture. The quote is then its caption, or empty. */
  region: boxSchema.optional(),
  /** The query whose result is the evidence. The quote is then the rows used, or their header. */
  query: querySchema.optional(),
  /** The snapshot is what a search engine or Zotero gave of the source, such as its abstract, and not the source itself. */
  isSnippet: z.boolean(),
  authors: z.array(z.string()),
  /** Those of its authors that are known not to be people. */
  organisations: z.array(z.string()).optional(),
  tags: z.array(z.string()).optional(),
  /** The journal that it appeared in. */
  container: z.string().nullish(),
  /** What the document is and the time that it reports on, where known: "Annual report (10-K)", "fiscal 2022". */
  documentKind: z.string().nullish(),
  period: z.string().nullish(),
  /** An ISO date, or a year. */
  published: z.string().nullable(),
  doi: z.string().nullable(),
  /** From Zotero, or a `.bib` in the user's folder. */
  citationKey: z.string().nullable().default(null),
  /** Its absence says only that no retraction is known. */
  retracted: retractionSchema.optional(),
})
export type Citation = z.infer<typeof citationSchema>

export const coverageSchema = z.object({
  source: z.string(),
  name: z.string(),
  state: z.enum(['cited', 'read', 'skipped', 'unreadable']),
  reason: z.string().nullable(),
  /** Its saved copy, where it has one. */
  snapshotId: z.string().optional(),
  /** What a model read in order, as opposed to searched. */
  pagesRead: z.array(z.int()).optional(),
  isReadWhole: z.boolean().optional(),
})
export type Coverage = z.infer<typeof coverageSchema>

/** What a report says. While the writer streams, this is all there is of it. */
export const draftSchema = z.object({
  title: z.string(),
  blocks: z.array(blockSchema),
  /** Numbered from 1 in order of first use. */
  citations: z.array(citationSchema),
})
export type Draft = z.infer<typeof draftSchema>

export const critiqueSchema = z.object({
  score: z.number().min(0).max(10),
  strengths: z.array(z.string()),
  improvements: z.array(z.string()),
  unsupportedClaims: z.array(z.string()),
  /** The critic's advice. Code decides, by the score. */
  verdict: z.enum(['accept', 'revise']),
})
export type Critique = z.infer<typeof critiqueSchema>

export const reportSchema = draftSchema.extend({
  /** The model that wrote it; null for a Quotes only report. */
  writtenBy: z.string().nullable(),
  /** Which of the run's drafts this is; null where no model wrote one. */
  draftNumber: z.int().positive().nullable(),
  /** Only an article has one. */
  seo: seoSchema.optional(),
  /** Only an audit has one. Its text is somebody else's. */
  audit: auditSchema.optional(),
  /** Whatever went less well than planned. */
  notes: z.array(z.string()),
  /** Every file and page of the run. */
  coverage: z.array(coverageSchema),
})
export type Report = z.infer<typeof reportSchema>
