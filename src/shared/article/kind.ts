import { z } from 'zod'
import { defineKind } from '../runs/kind'

export const ARTICLE_WORDS = { short: 500, medium: 1_000, long: 1_800 }
export const DEFAULT_ARTICLE = { audience: 'general readers', tone: 'clear and neutral', length: 'medium' } as const

export const articleLengthSchema = z.enum(['short', 'medium', 'long'])
const few = (what: string): z.ZodString =>
  z.string().trim().min(1, `Name the ${what}.`).max(200, `Describe the ${what} in under 200 characters.`)

export const articleKind = defineKind({
  label: 'Article',
  meaning: 'A piece to publish, on a new topic.',
  working: 'Writing',
  worked: 'written',
  noun: 'article',
  takesSteering: true,
  task: z.object({
    kind: z.literal('article'),
    audience: few('audience'),
    tone: few('tone'),
    length: articleLengthSchema,
    /** From the evidence of the thread's latest report, with no new research. */
    fromReport: z.boolean(),
  }),
})
