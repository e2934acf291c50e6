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

/** What a refresh found of a sentence. `index` is its place among that refresh's changes; one that is no news has none. */
export const changeMarkSchema = z.object({
  kind: changeKindSchema,
  index: z.int().nonnegative().nullable(),
  /** These words took the place of those that changed. */
  isReplacement: z.boolean().optional(),
})
export type ChangeMark = z.infer<typeof changeMarkSchema>

/** Beside its sentence. Words that replaced a contradicted claim are not contradicted themselves. */
export function describeMark({ kind, isReplacement }: Omit<ChangeMark, 'index'>): string {
  return kind === 'contradicted' && isReplacement ? 'reversed' : CHANGE_LABELS[kind]
}
