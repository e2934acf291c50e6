import { z } from 'zod'

export const providerIdSchema = z.enum([
  'openai',
  'anthropic',
  'gemini',
  'groq',
  'openrouter',
  'cerebras',
  'ollama',
  'lmstudio',
  'compatible',
  'builtin',
])
export type ProviderId = z.infer<typeof providerIdSchema>

export const modelRefSchema = z.object({
  provider: providerIdSchema,
  model: z.string().trim().min(1, 'The model has no name. Choose one, or enter it as its server lists it.').max(300),
})
export type ModelRef = z.infer<typeof modelRefSchema>

/** US dollars for a million tokens. */
export const priceSchema = z.object({
  input: z.number('A price must be a number.').nonnegative('A price cannot be negative.'),
  output: z.number('A price must be a number.').nonnegative('A price cannot be negative.'),
})
export type Price = z.infer<typeof priceSchema>

/** What is known of a provider without contacting it. */
export const providerStatusSchema = z.object({
  id: providerIdSchema,
  label: z.string(),
  /** `hosted` needs a key; `server` is one that the user runs; `builtin` runs inside Footnote. */
  kind: z.enum(['hosted', 'server', 'builtin']),
  /** Where requests go. Null for the built-in model, and for a compatible server that has none yet. */
  address: z.string().nullable(),
  /** Where its key comes from, if it has one. Never the key itself. */
  key: z.enum(['saved', 'variable']).nullable(),
  /** The variable that can hold its key. */
  keyVariable: z.string().nullable(),
  /** `ready` means set up, not tested. `blocked` is by Local only. */
  state: z.enum(['ready', 'unset', 'blocked']),
  /** The state in a few plain words, with the way forward. */
  detail: z.string(),
})
export type ProviderStatus = z.infer<typeof providerStatusSchema>

export const listedModelSchema = z.object({
  model: z.string(),
  contextTokens: z.int().nullable(),
  price: priceSchema.nullable(),
})
export type ListedModel = z.infer<typeof listedModelSchema>

/** What came of one real call. `message` is for the user either way. */
export const modelTestSchema = z.object({ ok: z.boolean(), message: z.string() })
export type ModelTest = z.infer<typeof modelTestSchema>

/** A model that Footnote can download and run by itself. Its `id` is the `model` of a `builtin` reference. */
export const builtinModelSchema = z.object({
  id: z.string(),
  label: z.string(),
  bytes: z.int(),
  /** The one that suits this machine's memory. */
  isRecommended: z.boolean(),
  /** `paused` has part of the file, and goes on from there. */
  state: z.enum(['absent', 'downloading', 'paused', 'ready']),
  receivedBytes: z.int(),
  /** Why the last download stopped. */
  problem: z.string().nullable(),
})
export type BuiltinModel = z.infer<typeof builtinModelSchema>
