import { z } from 'zod'

/** `unreached` is a claim whose source could not be looked at this time, which says nothing against it. */
export const changeKindSchema = z.enum(['contradicted', 'changed', 'gone', 'new', 'unreached', 'holds'])
export type ChangeKind = z.infer<typeof changeKindSchema>

export const CHANGE_LABELS: Record<ChangeKind, string> = {
  contradicted: 'contradicted',
  changed: 'changed',
  gone: 'source gone',
  new: 'new',
  unreached: 'not rechecked',
  holds: 'still holds',
}

/** What a refresh found of a sentence. `index` is its place among that refresh's changes; one that holds has none. */
export const changeMarkSchema = z.object({ kind: changeKindSchema, index: z.int().nonnegative().nullable() })
