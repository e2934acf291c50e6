// What the claim check needs of the local models. `models/encoders/` provides it, and `graphs/claims/` uses it.
import { z } from 'zod'

/** Both in English. */
export interface Inference {
  evidence: string
  claim: string
}

/** The chances, from 0 to 1, that the evidence implies the claim, and that it denies it. */
export const entailmentSchema = z.object({ implies: z.number(), denies: z.number() })
export type Entailment = z.infer<typeof entailmentSchema>

export interface Checker {
  /** Finishes the download, if the user has agreed to it. Returns why a model that they asked for cannot be used. */
  prepare(signal: AbortSignal, onProgress?: (receivedBytes: number, totalBytes: number) => void): Promise<string | null>
  /** Null without the model. Only an abort rejects. */
  entail(inferences: Inference[], signal: AbortSignal): Promise<Entailment[] | null>
}
