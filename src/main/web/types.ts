import { z } from 'zod'

export type SearchKind = 'web' | 'scholarly'

export const searchResultSchema = z.object({
  url: z.string(),
  title: z.string(),
  /** The engine's excerpt as plain text. It is not the page's own wording until the page is read. */
  snippet: z.string(),
  engine: z.string(),
  abstract: z.string().nullable(),
  /** An open copy of a paper, where `url` is only its landing page. */
  fullTextUrl: z.string().nullable(),
  authors: z.array(z.string()),
  /** An ISO date, or a year. */
  published: z.string().nullable(),
  doi: z.string().nullable(),
})
export type SearchResult = z.infer<typeof searchResultSchema>

const searchFailureSchema = z.object({
  engine: z.string(),
  cause: z.enum(['blocked', 'key', 'limit', 'network', 'error']),
  /** One sentence for the user: the engine, the cause and the way out. */
  reason: z.string(),
})
export type SearchFailure = z.infer<typeof searchFailureSchema>

/** No results and no failures means that nothing matched. */
export const searchOutcomeSchema = z.object({
  results: z.array(searchResultSchema),
  failures: z.array(searchFailureSchema),
})
export type SearchOutcome = z.infer<typeof searchOutcomeSchema>

export type FetchOutcome =
  | {
      ok: true
      /** Where the redirects ended, in canonical form. */
      url: string
      bytes: Uint8Array<ArrayBuffer>
      /** A name such as `page.html`, which with the bytes is all that the parser needs. */
      fileName: string
    }
  | { ok: false; reason: string }

export interface WebConfig {
  /** These, in order, and no others. Null chooses the defaults. */
  engines: string[] | null
  tavilyKey: string | null
  braveKey: string | null
  searxngUrl: string | null
  /** Private hosts that may be fetched, each with or without a port. */
  allowHosts: string[]
}

/** One run's view of the web. Both calls reject only when `signal` aborts. */
export interface Web {
  search(query: string, kind: SearchKind, signal: AbortSignal): Promise<SearchOutcome>
  fetch(url: string, signal: AbortSignal): Promise<FetchOutcome>
}
