import { z } from 'zod'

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
  const words = retractionWord(retraction).replace(/^./, (first) => first.toUpperCase())
  return retraction.date ? `${words} in ${retraction.date.slice(0, 4)}` : words
}
