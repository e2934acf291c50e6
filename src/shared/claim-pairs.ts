import { z } from 'zod'
import { sentenceSchema, verdictSchema } from './report/schema'

export const claimPairSchema = z.object({
  id: z.union([z.string(), z.number()]),
  claim: z.string().trim().min(1),
  evidence: z.string(),
})
export type ClaimPair = z.infer<typeof claimPairSchema>

export const checkedPairSchema = sentenceSchema
  .pick({ reason: true, judge: true })
  .extend({ id: claimPairSchema.shape.id, verdict: verdictSchema })
export type CheckedPair = z.infer<typeof checkedPairSchema>
