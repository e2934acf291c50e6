import { z } from 'zod'

const modelSpecSchema = z.object({
  folder: z.string(),
  heads: z.int().positive(),
  maxTokens: z.int().positive(),
  /** An embedder's weights have the same names in both families, so they cannot tell. */
  isRoberta: z.boolean().optional(),
})
export type ModelSpec = z.infer<typeof modelSpecSchema>

/** A text to embed, or a pair to classify. */
const inputSchema = z.tuple([z.string(), z.string().optional()])
export type Input = z.infer<typeof inputSchema>

export const jobSchema = z.object({ model: modelSpecSchema, inputs: z.array(inputSchema), threads: z.int().positive() })
export type Job = z.infer<typeof jobSchema>

export const replySchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('done'),
    outputs: z.array(z.custom<Float32Array>((value) => value instanceof Float32Array)),
  }),
  z.object({ type: z.literal('failed'), part: z.enum(['runtime', 'model', 'process']), reason: z.string() }),
])
export type Reply = z.infer<typeof replySchema>
