import type { Cap } from '@shared/runs/cap'
import { cooperate, critique, tagged } from './cooperative-model'
import type { Script, ScriptedReply } from './scripted-model'

/** A small seeded generator (a 32-bit linear congruence), so that a failing campaign can be run again. */
export function seededRandom(seed: number): () => number {
  let state = Math.imul(seed, 2_654_435_761) >>> 0
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}

/** Takes a run through every node: the critic sends the first draft back, and a gap search precedes the second. */
export const fullRun: Script = (request) => {
  if (request.role === 'gaps')
    return { json: { tasks: [{ route: 'web', question: 'tidal turbine upkeep cost', query: '' }] } }
  if (request.role === 'critic') return critique(tagged('report', request)[0]?.includes('upkeep') ? 9 : 5)
  return cooperate(request)
}

const FAILURES: ScriptedReply[] = [
  { error: { status: 500, body: { error: { message: 'Internal error' } } } },
  { error: { status: 503, body: { error: { message: 'Overloaded' } }, headers: { 'retry-after-ms': '20' } } },
  {
    error: {
      status: 429,
      body: { error: { message: 'Slow down', code: 'rate_limit_exceeded' } },
      headers: { 'retry-after-ms': '50' },
    },
  },
  { text: 'x'.repeat(100), breakMidway: 'cut' },
  { text: 'x'.repeat(100), breakMidway: { message: 'Upstream closed' } },
]

export function failingAtRandom(script: Script, share: number, random: () => number): Script {
  return (request) => (random() < share ? FAILURES[Math.floor(random() * FAILURES.length)] : script(request))
}

/** No cap, a cap in tokens or a cap in dollars, from one that buys almost nothing to one that buys a whole run. */
export function randomCap(random: () => number): Cap {
  const [kind, size] = [random(), 0.02 + random() ** 2]
  return { tokens: kind < 1 / 3 ? Math.round(size * 40_000) : null, costUsd: kind > 2 / 3 ? size * 0.1 : null }
}
