export interface Limits {
  /** The longest that a server may take to connect, to answer, or between two pieces of its answer. */
  silenceMs: number
  /** For one whole answer. */
  transferMs: number
  /** The longest that a request waits for its turn under a rate limit or a crawl delay. */
  patienceMs: number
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
  pageBytes: 40 * 1024 * 1024,
  redirects: 8,
  requestsPerHost: 4,
  requestsAtOnce: 16,
}
