import { z } from 'zod'
import { annotationSchema, boxSchema, snapshotSchema, textRangeSchema } from '../document/snapshot'
import { citedPlaceSchema } from '../report/editing'
import { blockSchema, citationSchema, quotedTableSchema } from '../report/schema'
import { id, none, ofRun } from './parts'

/** A locked PDF's password is never stored, so the window keeps it for as long as it is open. */
const ofPages = z.object({ snapshotId: id, password: z.string().max(1000).nullable() })
const page = z.int().positive()

/** An edit is refused unless `revision` is still that of the run's view, so that none overwrites another. */
const ofRevision = ofRun.extend({ revision: z.string() })

/** Checking a report against its sources. */
export const readingCalls = {
  getSnapshot: { input: z.object({ snapshotId: id }), output: snapshotSchema },
  /** The rows in a range, with their table's headings. Null where the range is not of a table. */
  getQuotedRows: { input: textRangeSchema.extend({ snapshotId: id }), output: quotedTableSchema.nullable() },
  listAnnotations: { input: z.object({ snapshotId: id }), output: z.array(annotationSchema) },
  /** For a snapshot whose format is `pdf` or `image`. Null where the password is missing or wrong. */
  getPageSizes: { input: ofPages, output: z.array(z.object({ width: z.number(), height: z.number() })).nullable() },
  /** `width` is in pixels. The `words` make the picture's text selectable. */
  renderPage: {
    input: ofPages.extend({ page, width: z.int().min(100).max(4000) }),
    output: z.object({
      image: z.instanceof(Uint8Array),
      mime: z.string(),
      words: z.array(z.object({ text: z.string(), box: boxSchema })),
    }),
  },
  /** A box for each line, on each page that the quote touches. */
  locateQuote: {
    input: ofPages.extend(textRangeSchema.shape),
    output: z.array(z.object({ page, boxes: z.array(boxSchema) })),
  },
} as const

/** Changing a finished run's report. */
export const editingCalls = {
  /**
   * Stores what the user has typed, as revision `id`. A number among the `blocks` stands for the block that the report
   * has at that index, and the others cite `citations`. Their verdicts are ignored.
   */
  editReport: {
    input: ofRevision.extend({
      id,
      title: z.string(),
      blocks: z.array(z.union([z.int().nonnegative(), blockSchema])),
      citations: z.array(citedPlaceSchema),
    }),
    output: none,
  },
  /** Checks the sentences that await it, and returns once they have their verdicts. */
  checkEdits: { input: ofRun, output: none },
  /** `sentence` counts from 0, in the order of `sentencesOf`. */
  reviewSentence: {
    input: ofRevision.extend({ sentence: z.int().nonnegative(), decision: z.enum(['accept', 'remove']) }),
    output: none,
  },
  undoEdit: { input: ofRevision, output: none },
  /** Makes a new version of the text that the report had after that many `edits`. */
  restoreVersion: { input: ofRevision.extend({ edits: z.int().nonnegative() }), output: none },
  /** What could be cited from the run's sources, best first. */
  findCitations: { input: ofRun.extend({ query: z.string().max(2000) }), output: z.array(citationSchema) },
  /** The citations of the whole sentences or rows that a range of a source touches. */
  citeRange: { input: ofRun.extend({ snapshotId: id, ...textRangeSchema.shape }), output: z.array(citationSchema) },
} as const
