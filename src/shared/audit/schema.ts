import { z } from 'zod'

export const PASTED_NAME = 'Pasted text'
const MOST_PASTED_CHARACTERS = 1_000_000

export const pastedSchema = z
  .string()
  .regex(/\S/, 'There is nothing to audit. Paste a text, or add its file.')
  .max(MOST_PASTED_CHARACTERS, 'The text has over a million characters. Save it as a file, and add that.')

/** What an audit can find of a sentence or a reference, the gravest first. */
export const findingSchema = z.enum([
  'misquoted',
  'unsupported',
  'unconfirmed',
  'retracted',
  'wrong-doi',
  'dead-link',
  'no-entry',
  'uncited',
  'unreadable',
])
export type Finding = z.infer<typeof findingSchema>

/** A source that could not be read is no fault of the text. */
export const FINDINGS: Record<Finding, { label: string; meaning: string; isFault: boolean }> = {
  misquoted: {
    label: 'misquoted',
    meaning: 'A figure, or the words in quotation marks, differ from the source.',
    isFault: true,
  },
  unsupported: {
    label: 'unsupported',
    meaning: 'The source was read, and was judged not to say this, or not all of it.',
    isFault: true,
  },
  unconfirmed: {
    label: 'figure not confirmed',
    meaning: 'The source was read, and a figure could neither be found in it nor recomputed from it.',
    isFault: true,
  },
  retracted: {
    label: 'retracted',
    meaning: 'Crossref lists the cited work as retracted, withdrawn or removed.',
    isFault: true,
  },
  'wrong-doi': { label: 'wrong DOI', meaning: 'The DOI belongs to a work with another title.', isFault: true },
  'dead-link': { label: 'dead link', meaning: 'There is no such page, site or DOI.', isFault: true },
  'no-entry': { label: 'not in the list', meaning: 'The reference list has no such entry.', isFault: true },
  uncited: { label: 'uncited', meaning: 'The sentence claims something, and cites no source.', isFault: true },
  unreadable: {
    label: 'could not be read',
    meaning: 'The source could not be read, or only in part. That says nothing against the sentence.',
    isFault: false,
  },
}

/** What became of one work that the audited text cites. */
export const auditedReferenceSchema = z.object({
  /** What the text calls it: "[3]", "Roe 2020" or a link's site. */
  label: z.string(),
  /** Its entry in the text's reference list or notes. */
  entry: z.string().nullable(),
  /** The path or address that was read or, failing that, tried. */
  source: z.string().nullable(),
  /** Of what was read. */
  title: z.string().nullable(),
  snapshotId: z.string().nullable(),
  /** `partial` is an abstract, a paywall's teaser, or a file with parts that were not read. */
  state: z.enum(['read', 'partial', 'unread']),
  findings: z.array(findingSchema),
  reason: z.string().nullable(),
  /** Where no one file of the user's fits it: the likeliest, best first. */
  candidates: z.array(z.string()).optional(),
})
export type AuditedReference = z.infer<typeof auditedReferenceSchema>

export const auditSchema = z.object({
  /** Of the audited file. */
  name: z.string(),
  references: z.array(auditedReferenceSchema),
})
export type Audit = z.infer<typeof auditSchema>

/** Tells a reference from the others of its text, even after the text has been edited. */
export function nameOf({ entry, label }: Pick<AuditedReference, 'entry' | 'label'>): string {
  return entry ?? label
}

export function inOrderOfGravity(findings: Finding[]): Finding[] {
  return findingSchema.options.filter((finding) => findings.includes(finding))
}

export function describeState({ state, findings }: Pick<AuditedReference, 'state' | 'findings'>): string {
  const read = { read: ['read'], partial: ['read in part'], unread: [] }[state]
  return [...findings.map((finding) => FINDINGS[finding].label), ...read].join(', ')
}
