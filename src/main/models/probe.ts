import { modelNameOf } from '@shared/model-words'
import type { ModelTest } from '@shared/providers'
import { timeLimit } from '../time-limit'
import type { ChatRequest } from './chat'
import type { Link } from './link'

/** Enough for a local server to load its model. */
const PROBE_MS = 2 * 60_000

const REQUEST: ChatRequest = {
  messages: [
    { role: 'system', text: 'You are being tested for a working connection.' },
    { role: 'user', text: 'Reply with the one word OK.' },
  ],
  maxOutputTokens: 64,
}

/** One real call on the path that a run's calls take, and what came of it in plain words. */
export async function probe(link: Link, closing: AbortSignal): Promise<ModelTest> {
  const { access, price, timing } = link.route
  const model = modelNameOf(access)
  const deadline = timeLimit(PROBE_MS)
  const startedAt = timing.now()
  try {
    const result = await link.ask(REQUEST, { signal: AbortSignal.any([closing, deadline]) }, 'none')
    if (result.end !== 'outcome') return { ok: false, message: link.setback?.reason ?? `${model} did not answer.` }
    if (!result.outcome.ok) return { ok: false, message: `${model} gave no answer: ${result.outcome.reason}` }
  } catch (error) {
    if (!deadline.aborted) throw error
    return { ok: false, message: `${model} did not answer within two minutes. It may be too slow for research.` }
  }
  const seconds = Math.max(0.1, (timing.now() - startedAt) / 1000).toFixed(1)
  const caveat = price === null ? ' Its price is unknown, so a cost cap needs one entered in Settings.' : ''
  return { ok: true, message: `${model} answered in ${seconds} s.${caveat}` }
}
