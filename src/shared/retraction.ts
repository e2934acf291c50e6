import { z } from 'zod'

export const retractionSchema = z.object({
  /** An ISO date, or a year. */
  date: z.string().nullable(),
  /** The DOI of the publisher's notice. */
  notice: z.string().nullable(),
})
export type Retraction = z.infer<typeof retractionSchema>

/** As every view and export words it. */
export function describeRetraction({ date }: Retraction): string {
  return date ? `Retracted in ${date.slice(0, 4)}` : 'Retracted'
}
