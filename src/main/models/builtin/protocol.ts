import { z } from 'zod'

/** One reply to generate. The process knows nothing of schemas or tools, only turns and a grammar. */
export const jobSchema = z.object({
  path: z.string(),
  contextTokens: z.int().positive(),
  turns: z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), text: z.string() })),
  /** GBNF for a JSON reply, or null for prose. */
  grammar: z.string().nullable(),
  maxOutputTokens: z.int().positive(),
  useGpu: z.boolean(),
  /** Null to go by the number of cores. */
  threads: z.int().positive().nullable(),
})
export type Job = z.infer<typeof jobSchema>
export type Task = Omit<Job, 'useGpu' | 'threads'>

const generatedSchema = z.object({
  type: z.literal('generated'),
  text: z.string(),
  truncated: z.boolean(),
  inputTokens: z.int().nonnegative(),
  outputTokens: z.int().nonnegative(),
})

const endingSchema = z.discriminatedUnion('type', [
  generatedSchema,
  z.object({ type: z.literal('overflow'), contextTokens: z.int() }),
  z.object({ type: z.literal('unloadable'), part: z.enum(['runtime', 'model']), reason: z.string() }),
  z.object({ type: z.literal('failed'), reason: z.string() }),
])
export type Ending = z.infer<typeof endingSchema>

/** `progress` is a sign of life, with the reply so far once there is one. */
export const noteSchema = z.union([z.object({ type: z.literal('progress'), text: z.string() }), endingSchema])
export type Note = z.infer<typeof noteSchema>
