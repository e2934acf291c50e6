import { z } from 'zod'
import { textRangeSchema } from './snapshot'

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

/** A run of text in one style. There is no link or HTML span: a report's text is only ever text. */
export const spanSchema = z.object({
  text: z.string(),
  style: z.enum(['plain', 'strong', 'emphasis', 'code']),
})
export type Span = z.infer<typeof spanSchema>

export const sentenceSchema = z.object({
  spans: z.array(spanSchema),
  /** Citation numbers, ascending. */
  citations: z.array(z.int().positive()),
  /** Null for words that claim nothing: a label, a lead-in, or Footnote's own notice. */
  verdict: verdictSchema.nullable(),
  /** Why the sentence is doubted, for the reader. */
  reason: z.string().nullable(),
})
export type Sentence = z.infer<typeof sentenceSchema>

const sentencesSchema = z.array(sentenceSchema)

export const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('heading'), level: z.union([z.literal(2), z.literal(3)]), text: z.string() }),
  z.object({ type: z.literal('paragraph'), sentences: sentencesSchema }),
  /** `context` places a source's own words: the heading above them, or their table's header row. */
  z.object({ type: z.literal('quote'), sentences: sentencesSchema, context: z.string().nullable() }),
  z.object({ type: z.literal('list'), ordered: z.boolean(), items: z.array(sentencesSchema) }),
  /** Every row has as many cells as the header. */
  z.object({ type: z.literal('table'), header: z.array(z.string()), rows: z.array(z.array(sentencesSchema)) }),
  z.object({ type: z.literal('code'), text: z.string() }),
])
export type Block = z.infer<typeof blockSchema>

/** One passage of one snapshot. `quote` is always that snapshot's text from `start` to `end`. */
export const citationSchema = textRangeSchema.extend({
  number: z.int().positive(),
  snapshotId: z.string(),
  /** An absolute path. */
  source: z.string(),
  /** The path as the user knows it: relative to their folder. */
  name: z.string(),
  title: z.string(),
  page: z.int().positive().nullable(),
  quote: z.string(),
})
export type Citation = z.infer<typeof citationSchema>

export const coverageSchema = z.object({
  source: z.string(),
  name: z.string(),
  state: z.enum(['cited', 'read', 'skipped', 'unreadable']),
  reason: z.string().nullable(),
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

export const reportSchema = draftSchema.extend({
  /** The model that wrote it; null for a Quotes only report. */
  writtenBy: z.string().nullable(),
  /** Whatever went less well than planned. */
  notes: z.array(z.string()),
  /** Every file of the run. */
  coverage: z.array(coverageSchema),
})
export type Report = z.infer<typeof reportSchema>
