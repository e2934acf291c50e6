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

/** In characters: about what a search engine shows. */
export const SEO_LONGEST = { title: 60, description: 160 }

export const seoSchema = z.object({
  title: z.string(),
  description: z.string(),
  keywords: z.array(z.string()),
  slug: z.string(),
})
export type Seo = z.infer<typeof seoSchema>

/** One decision of an article's supervisor. Code chose `to`; `why` is its model's explanation, or else code's. */
export const handoffSchema = z.object({
  to: z.enum(['researcher', 'writer', 'editor', 'seo', 'finish']),
  why: z.string(),
})
export type Handoff = z.infer<typeof handoffSchema>
