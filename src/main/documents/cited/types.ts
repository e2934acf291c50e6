import { z } from 'zod'
import { blockSchema } from '@shared/report/schema'
import { parseFailureSchema } from '../types'

/** One work that a text cites, as far as the text itself says which. */
const referenceSchema = z.object({
  /** What the text calls it: "[3]", "Roe 2020" or a link's site. */
  label: z.string(),
  /** Its entry in the reference list, or its note. Null for a bare link. */
  entry: z.string().nullable(),
  /** An http or https address. */
  url: z.string().nullable(),
  doi: z.string().nullable(),
  /** A file, as the text names it. It is only ever compared with the names of the run's sources. */
  path: z.string().nullable(),
  citationKey: z.string().nullable(),
  /** The first author's family name. */
  author: z.string().nullable(),
  year: z.string().nullable(),
  /** The text points at an entry that its list does not have. */
  isUnlisted: z.boolean(),
  /** Its note is a sentence, which may describe a source or only explain something. */
  isRemark: z.boolean().optional(),
})
export type Reference = z.infer<typeof referenceSchema>

export const NO_REFERENCE: Omit<Reference, 'label'> = {
  entry: null,
  url: null,
  doi: null,
  path: null,
  citationKey: null,
  author: null,
  year: null,
  isUnlisted: false,
}

/** A sentence that may claim something. */
const claimSchema = z.object({
  /** Its place among the sentences, in reading order. */
  sentence: z.int().nonnegative(),
  /** Without its citations and, in a table, with its row and column. */
  text: z.string(),
  /** Places in `references`. */
  references: z.array(z.int().nonnegative()),
  /** It cites nothing itself. A citation at the end of its paragraph, or before its list, may be meant for it. */
  isCovered: z.boolean(),
  /** Code takes it to state no fact. A chat model may decide otherwise. */
  isRemark: z.boolean(),
})
export type CitedClaim = z.infer<typeof claimSchema>

/** Somebody's text, unchanged, with what it claims and what it cites. */
export const citedTextSchema = z.object({
  ok: z.literal(true),
  title: z.string().nullable(),
  blocks: z.array(blockSchema),
  claims: z.array(claimSchema),
  references: z.array(referenceSchema),
  /** What of the file could not be read. */
  warning: z.string().nullable(),
  /** False where the warning only names a little hidden text. */
  isPartial: z.boolean().optional(),
})
export type CitedText = z.infer<typeof citedTextSchema>

export const citedOutcomeSchema = z.discriminatedUnion('ok', [citedTextSchema, parseFailureSchema])
export type CitedOutcome = z.infer<typeof citedOutcomeSchema>
