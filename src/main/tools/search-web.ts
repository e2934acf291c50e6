import type { Branch, RunContext } from '../agent/context'
import { NO_SPEND } from '../agent/spend'
import { describeHits } from '../extractive/judged-quotes'
import type { StoredPassage } from '../store/library/passages'
import { stemsOf } from '../text/terms'
import { defineAskTool, resultOf, type AskTool } from './ask-tool'
import { querySchema } from './search-sources'
import { WebScope } from './web-scope'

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
  const searchScope = new WebScope({ assignment, run, branch, lane }, route)
  const passages = (await searchScope.gather(query, 'search'))?.passages
  if (passages) lane.done('Searched the web', describeHits(passages))
  else lane.failed('Could not search the web', searchScope.outage() ?? '')
  return passages ?? searchScope.outage() ?? ''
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
