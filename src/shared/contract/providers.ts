import { z } from 'zod'

export const knownProviderSchema = z.enum([
  'openai',
  'anthropic',
  'gemini',
  'azure',
  'bedrock',
  'mistral',
  'deepseek',
  'xai',
  'groq',
  'openrouter',
  'cerebras',
  'ollama',
  'lmstudio',
  'compatible',
  'builtin',
])
export type KnownProvider = z.infer<typeof knownProviderSchema>

/** One more compatible server, such as `compatible/lab`. Its name is also part of its variables' names. */
export const namedServerSchema = z.templateLiteral(['compatible/', z.string().regex(/^[a-z0-9]+(?:-[a-z0-9]+)*$/)])
export type NamedServer = z.infer<typeof namedServerSchema>

export const providerIdSchema = z.union([knownProviderSchema, namedServerSchema])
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
  /** For input that is read from, or written to, the provider's prompt cache. Without one it costs as other input. */
  cacheRead: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
})
export type Price = z.infer<typeof priceSchema>

/** What is known of a provider without contacting it. */
export const providerStatusSchema = z.object({
  id: providerIdSchema,
  label: z.string(),
  /** `hosted` needs a key; `server` is one that the user runs; `builtin` runs inside Footnote. */
  kind: z.enum(['hosted', 'server', 'builtin']),
  /** Where requests go. Null for the built-in model, and where the user has yet to give one. */
  address: z.string().nullable(),
  /** What to enter, where it has no usual address. */
  exampleAddress: z.string().nullable(),
  /** Where its key comes from, if it has one. Never the key itself. */
  key: z.enum(['saved', 'variable']).nullable(),
  /** The variable that can hold its key. */
  keyVariable: z.string().nullable(),
  /** A server is `ready` once one of its models has passed a test in this process. `blocked` is by Local only. */
  state: z.enum(['ready', 'untested', 'unset', 'blocked']),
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

/** What came of testing a model with real calls. `message` is for the user either way. */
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
