import { z } from 'zod'

/**
 * Why an address gave no text.
 * - `gone`: the site says that there is no such page (404 or 410).
 * - `no-host`: its name has no address, which is also how some systems answer when they are offline.
 * - `unreachable`: no answer came, or not in time.
 * - `declined`: the site answered, but with a refusal, an error, a wall, or something that cannot be read.
 * - `policy`: Footnote did not ask.
 */
export const fetchFailureSchema = z.enum(['gone', 'no-host', 'unreachable', 'declined', 'policy'])
export type FetchFailure = z.infer<typeof fetchFailureSchema>

interface Attempt {
  failure?: FetchFailure
}

/** An unknown name is a dead link only if another of the addresses tried shows that the network works. */
export function isDeadLink({ failure }: Attempt, tried: readonly Attempt[]): boolean {
  return failure === 'gone' || (failure === 'no-host' && tried.some(wasAnswered))
}

function wasAnswered({ failure }: Attempt): boolean {
  return failure === undefined || failure === 'gone' || failure === 'declined'
}
