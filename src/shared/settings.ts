import { z } from 'zod'
import { acceptScoreSchema, depthSchema, limitsSchema } from './depth'

export const baseUrlSchema = z.url({
  protocol: /^https?$/,
  error: 'The server address must be a full http or https address, such as http://localhost:11434/v1.',
})

export const settingsSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  /** Off means Quotes only. The fields below are kept meanwhile. */
  useModel: z.boolean(),
  baseUrl: z.string().trim().pipe(baseUrlSchema),
  model: z.string().trim().max(200),
  /** Prompts are fitted to this before they are sent. */
  contextTokens: z
    .int('The context size must be a whole number of tokens.')
    .min(4_000, 'The context size must be at least 4,000 tokens.'),
  limits: z.record(depthSchema, limitsSchema),
  acceptScore: acceptScoreSchema,
  /** Empty for none. */
  searxngUrl: z
    .string()
    .trim()
    .refine(
      (url) => url === '' || baseUrlSchema.safeParse(url).success,
      'The SearXNG address must be a full http or https address.',
    ),
})
export type Settings = z.infer<typeof settingsSchema>

export const keyNameSchema = z.enum(['model', 'tavily', 'brave'])
export type KeyName = z.infer<typeof keyNameSchema>

/** The settings as the window may see them: never the key itself. */
export const settingsViewSchema = z.object({
  settings: settingsSchema,
  /** Which keys are saved. The model's is the one for `settings.baseUrl`. */
  savedKeys: z.array(keyNameSchema),
  /** False where the system has no keyring, so that only file permissions guard a saved key. */
  canEncryptKey: z.boolean(),
  /** The names of the variables that override these settings now. */
  overrides: z.array(z.string()),
  /** What the next run will use; null is Quotes only. */
  activeModel: z.string().nullable(),
  /** Why no run can start with these settings and variables. */
  problem: z.string().nullable(),
})
export type SettingsView = z.infer<typeof settingsViewSchema>
