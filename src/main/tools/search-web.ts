import { z } from 'zod'
import { shorten } from '@shared/format/words'
import type { Branch, RunContext } from '../agent/context'
import { NO_SPEND } from '../agent/spend'
import { describeHits } from '../graphs/retrieval'
import type { StoredPassage } from '../store/library/passages'
import { evaluateArithmetic, formatResult } from '../text/figures/arithmetic'
import { stemsOf } from '../text/terms'
import { defineAskTool, stepOf, type AskTool, type ToolOutcome } from './ask-tool'
import { lookUp, searchFor } from './search-sources'
import { WebField } from './web-scope'

const PASSAGES_A_SEARCH = 10
const querySchema = z.object({ query: z.string().trim().min(1).max(400) })

export const calculator: AskTool = defineAskTool({
  name: 'calculator',
  description: 'Works out arithmetic: numbers, + - * / ^, % and brackets. For a root use ^ 0.5.',
  schema: z.object({ expression: z.string().trim().min(1).max(500) }),
  run({ expression }, use) {
    const step = stepOf(use, `Calculating ${shorten(expression, 100)}`)
    const result = evaluateArithmetic(expression)
    if (!result.ok) return { state: 'failed', kind: 'invalid-input', message: result.reason }
    const value = formatResult(result.value)
    step.done(`Calculated ${shorten(expression, 100)}`, value)
    return { state: 'done', text: value, places: [], calculation: expression }
  },
})

export const searchSources: AskTool = defineAskTool({
  name: 'search_sources',
  description: 'Searches the user’s files, and the pages already read in this thread.',
  schema: querySchema,
  async run({ query }, use) {
    const { run, branch } = use
    const step = stepOf(use, `Searching the sources for “${shorten(query, 100)}”`)
    const found = await lookUp(run, branch, { kind: 'retrieval', query }, searchFor(run, query, PASSAGES_A_SEARCH))
    step.done(`Searched the sources for “${shorten(query, 100)}”`, describeHits(found))
    return resultOf(found)
  },
})

export function searchWeb(kind: 'web' | 'scholarly'): AskTool {
  return defineAskTool({
    name: kind === 'web' ? 'search_web' : 'search_papers',
    description: `Searches ${kind === 'web' ? 'the web' : 'abstracts of papers'} for a few keywords, and reads the top results.`,
    schema: querySchema,
    async run({ query }, { run, branch }) {
      const found = await gatherFromWeb(run, branch, kind, queryToSend(query, run))
      return typeof found === 'string' ? { state: 'failed', kind: 'failed', message: found } : resultOf(found)
    },
  })
}

/** The best passages of a search's top results, or why no search could be made. */
export async function gatherFromWeb(
  run: RunContext,
  branch: Branch,
  route: 'web' | 'scholarly',
  query: string,
): Promise<StoredPassage[] | string> {
  const lane = branch.step('call', 'Searching the web')
  const task = { id: route, route, goal: query, question: query, queries: [query] }
  const assignment = { ...task, allowance: NO_SPEND, capShare: 0, seen: { addresses: [], ranges: [] } }
  const field = new WebField({ assignment, run, branch, lane }, route)
  const passages = (await field.gather(query, 'search'))?.passages
  if (passages) lane.done('Searched the web', describeHits(passages))
  else lane.failed('Could not search the web', field.outage() ?? '')
  return passages ?? field.outage() ?? ''
}

/** A model that has seen the user's files may search only in words that the user typed, unless they allowed more. */
function queryToSend(query: string, { input, thread }: RunContext): string {
  const isShared = input.task.kind === 'ask' && input.task.shareDocuments
  if (isShared || !thread.holdsPrivateText()) return query
  const typed = new Set([input.question, ...thread.questions].flatMap(stemsOf))
  const words = query
    .split(/\s+/)
    .filter((word) => stemsOf(word).every((stem) => typed.has(stem)) && stemsOf(word).length > 0)
  return words.join(' ') || input.question
}

function resultOf(found: { snapshotId: string; start: number }[]): ToolOutcome {
  const places = found.map(({ snapshotId, start }) => ({ snapshotId, start }))
  return { state: 'done', text: places.length === 0 ? 'Nothing matched.' : '', places }
}
