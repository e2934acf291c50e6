import { z } from 'zod'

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
