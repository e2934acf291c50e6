export interface Limits {
  /** The longest that a server may take to connect, to answer, or between two pieces of its answer. */
  silenceMs: number
  /** For one whole answer. */
  transferMs: number
  /** The longest that a search waits for its turn under an engine's rate limit. */
  patienceMs: number
  /** Pages queue for a site that asks for gaps of up to this, however many there are. */
  crawlDelayMs: number
  /** After decompression. */
  pageBytes: number
  redirects: number
  requestsPerHost: number
  requestsAtOnce: number
}

export const LIMITS: Limits = {
  silenceMs: 12_000,
  transferMs: 60_000,
  patienceMs: 20_000,
  crawlDelayMs: 60_000,
  pageBytes: 40 * 1024 * 1024,
  redirects: 8,
  requestsPerHost: 4,
  requestsAtOnce: 16,
}
