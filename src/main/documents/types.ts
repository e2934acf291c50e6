import { z } from 'zod'
import { bibliographyEntrySchema, fileChoicesSchema } from '@shared/contract/library'
import {
  annotationSchema,
  hiddenPartSchema,
  scanSchema,
  sentenceRangeSchema,
  snapshotSchema,
  textRangeSchema,
} from '@shared/document/snapshot'

/** The unit of retrieval: a few neighbouring sentences that start on one page. */
const passageSchema = textRangeSchema.extend({
  page: z.int().positive().nullable(),
  /** A reference list is never evidence, and nor is furniture, such as a running header. */
  kind: z.enum(['prose', 'table', 'references', 'furniture']),
  /** In words to search and to show: the heading above it or its table's caption, unit and columns. */
  context: z.string().nullable(),
  /** Offsets into the document's text. A table row counts as one sentence. */
  sentences: z.array(sentenceRangeSchema).min(1),
  /** The sheet that it is on, or the heading that it stands under. */
  section: z.string().nullable(),
})
export type Passage = z.infer<typeof passageSchema>

/** What a stretch of one block is, beyond its words. An `image` is a picture's description, and a `break` a line's end. */
const spanSchema = textRangeSchema.extend({
  kind: z.enum(['link', 'note', 'struck', 'comment', 'strong', 'emphasis', 'code', 'image', 'break']),
  /** Where a link leads, as the document writes it. A note mark on a web page is a link too. */
  target: z.string().optional(),
  /** A note mark's number or sign. The text leaves it out, unless it stands alone. */
  label: z.string().optional(),
  /** The id that the blocks of its note have. */
  note: z.string().optional(),
})
export type Span = z.infer<typeof spanSchema>

export const documentSchema = snapshotSchema.omit({ id: true, savedAt: true }).extend({
  /** In order. They are not stored. */
  spans: z.array(spanSchema),
  passages: z.array(passageSchema),
  /** What of a readable file could not be read, such as "Pages 3 and 4 have no text layer." */
  warning: z.string().nullable(),
  /** Its text may lack something that the source says, so what it lacks counts against no claim. */
  isPartial: z.boolean(),
  hidden: z.array(hiddenPartSchema),
  /** These five are what the document says of itself, and are empty rather than guessed. */
  kind: z.string().nullable(),
  period: z.string().nullable(),
  authors: z.array(z.string()),
  /** An ISO date, or a year. */
  published: z.string().nullable(),
  doi: z.string().nullable(),
  entries: z.array(bibliographyEntrySchema),
  scans: z.array(scanSchema),
  annotations: z.array(annotationSchema),
})
export type Document = z.infer<typeof documentSchema>

/** Which choices could have changed what was read. */
const choicesUsedSchema = z.object({
  /** What its text was decoded from, unless that was Unicode. */
  encoding: z.string().nullable(),
  usesOcr: z.boolean(),
})
export type ChoicesUsed = z.infer<typeof choicesUsedSchema>

export const parseFailureSchema = z.object({
  ok: z.literal(false),
  /** Only `crashed` may go differently next time. */
  cause: z.enum(['unsupported', 'empty', 'damaged', 'password', 'locked', 'no-text', 'too-large', 'crashed']),
  /** For the user: the cause and the way out. It does not repeat the file's name. */
  reason: z.string(),
  /** Of a file that is empty without them. */
  hidden: z.array(hiddenPartSchema).optional(),
  /** Absent if no choice could have changed it. */
  used: choicesUsedSchema.optional(),
})
export type ParseFailure = z.infer<typeof parseFailureSchema>

export const parseOutcomeSchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), document: documentSchema, used: choicesUsedSchema }),
  parseFailureSchema,
])
export type ParseOutcome = z.infer<typeof parseOutcomeSchema>

const readingChoicesSchema = fileChoicesSchema.extend({
  /** The language was chosen for this file or this command, so no other is tried. */
  isOcrLanguageFixed: z.boolean().optional(),
})
export type ReadingChoices = z.infer<typeof readingChoicesSchema>

export const parseRequestSchema = readingChoicesSchema.extend({
  /** Where the bytes are. */
  path: z.string(),
  /** The file's own name, whose extension tells text formats apart. */
  name: z.string(),
  password: z.string().nullable(),
  /** It was fetched from a site, and not saved by the user. */
  isFetched: z.boolean().optional(),
  /** Only so many pages of a PDF are read, and none by OCR: enough to tell what it is. */
  firstPages: z.int().positive().optional(),
  /** For an audit: the names of the files that the text may cite. */
  fileNames: z.array(z.string()).optional(),
})
export type ParseRequest = z.infer<typeof parseRequestSchema>

const rowsSchema = z.array(z.array(z.union([z.string(), z.number(), z.null()])))

export const queryRequestSchema = z.object({
  sql: z.string(),
  tables: z.array(
    z.object({ name: z.string(), columns: z.array(z.string()), types: z.array(z.string()), rows: rowsSchema }),
  ),
})
export type QueryRequest = z.infer<typeof queryRequestSchema>

const queryResultSchema = z.object({
  ok: z.literal(true),
  columns: z.array(z.string()),
  rows: rowsSchema,
  /** The tables that it read. */
  read: z.array(z.string()),
  /** The rows of its one table that the result comes from, counted from 0. Null where that cannot be told. */
  used: z.array(z.int()).nullable(),
})
export type QueryResult = z.infer<typeof queryResultSchema>

export const queryOutcomeSchema = z.union([
  queryResultSchema,
  parseFailureSchema,
  z.object({ ok: z.literal(false), reason: z.string() }),
])
export type QueryOutcome = z.infer<typeof queryOutcomeSchema>
