import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, interleave, shorten } from '@shared/format/words'
import type { RunContext } from '../agent/context'
import { defineTool, ToolFailure, type Tool, type Wording } from '../agent/tool'
import type { WeightedTerm } from '../library/corpus'
import { estimateTokens, takeWithin } from '../models/tokens'
import type { StoredPassage } from '../store/library/passages'
import type { Source } from '../store/runs/sources'
import { indexedStemsOf } from '../text/search-terms'
import { stemsOf, termsOf } from '../text/terms'
import type { SearchKind, SearchResult } from '../web/types'
import { canonicalUrl } from '../web/urls'
import { querySchema, quoted, REMARK_TOKENS, type ToolContext } from './context'
import { READ_AT_ONCE, readResult, runSearch } from './web-sources'

const RESULTS_LISTED = 8
const RESULT_TOKENS = 2_600

interface Opened {
  result: SearchResult
  source: Source
}

/** `search_web` or `search_papers`. `restrict` gives the words of a query that may leave the machine. */
export function searchWebTool(
  context: ToolContext,
  kind: SearchKind,
  restrict?: (query: string) => Promise<string>,
): Tool {
  return defineTool({
    name: kind === 'web' ? 'search_web' : 'search_papers',
    description: `Searches ${kind === 'web' ? 'the web' : 'abstracts of papers'} for a few keywords, and shows the best passages of the top results.`,
    schema: z.object({ query: querySchema }),
    resultTokens: RESULT_TOKENS,
    run: async ({ query }, id) => searchWeb(context, kind, (await restrict?.(query)) ?? query, id),
  })
}

/** The searches within the run's reach, for an agent that may have seen the user's files. `typed` is more of the user's words. */
export function followUpWebTools(context: ToolContext, typed: string = ''): Tool[] {
  const { run, branch } = context
  // Recorded, since by a replay the thread may hold more than it did.
  const restrict = (query: string): Promise<string> =>
    branch.record('web-query', query, z.string(), () => queryToSend(query, run, typed))
  return (['web', 'scholarly'] as const).flatMap((kind) =>
    run.input.reach[kind] ? searchWebTool(context, kind, restrict) : [],
  )
}

/** A model that has seen the user's files may search only in words that the user typed, unless they allowed more. */
function queryToSend(query: string, { input, thread }: RunContext, typed: string): string {
  const isShared = 'shareDocuments' in input.task ? input.task.shareDocuments : thread.sharesDocuments()
  const isFree = isShared || !thread.holdsPrivateText()
  if (isFree && !input.instructions) return query
  const allowed = new Set([typed, input.question, ...thread.questions].flatMap(stemsOf))
  // Sharing documents does not share the project's instructions.
  const withheld = new Set(stemsOf(input.instructions ?? ''))
  const maySend = (stem: string): boolean => allowed.has(stem) || (isFree && !withheld.has(stem))
  const words = query.split(/\s+/).filter((word) => stemsOf(word).every(maySend) && stemsOf(word).length > 0)
  return words.join(' ') || input.question
}

/**
 * Also fetches the top results and shows their best passages, so that most agents need few turns. The model names a
 * result by its number, never by an address: it has no way to make Footnote request one of its own.
 */
export async function searchWeb(context: ToolContext, kind: SearchKind, query: string, id: string): Promise<Wording> {
  const { run, branch, numbered, visited } = context
  const what = `${kind === 'web' ? 'the web' : 'papers'} for ${quoted([query])}`
  const step = context.step(id, `Searching ${what}`)
  const { results, failures } = await runSearch(run, branch, query, kind)
  const trouble = failures.map(({ reason }) => reason).join(' ')
  if (results.length === 0 && failures.length > 0) {
    const label = `Could not search ${what}`
    step.failed(label, trouble)
    throw new ToolFailure('failed', trouble, { label })
  }
  step.done(`Searched ${what}`, [countOf(results.length, 'result'), trouble].filter(Boolean).join(' · '))

  const unvisited = results.filter(({ url }) => !visited.has(canonicalUrl(url)))
  const opened = await openBest(context, unvisited, READ_AT_ONCE[kind], id)
  const sources = opened.map(({ source }) => source)
  const passages = await bestOfPages(context, sources, query)
  return (tokens) => {
    const room = Math.min(tokens, RESULT_TOKENS) - REMARK_TOKENS
    for (const { result } of opened) visited.add(canonicalUrl(result.url))
    const lines = unvisited.slice(0, RESULTS_LISTED).flatMap((result) => {
      const source = opened.find((entry) => entry.result === result)?.source
      if (source?.snapshotId === null) return []
      const isShown = passages.some(({ snapshotId }) => snapshotId === source?.snapshotId)
      const about = source
        ? `(${isShown ? 'best passages above' : 'little on this'})`
        : `(not read) ${shorten(result.snippet, 140)}`
      return `result ${context.results.push(result)}: ${shorten(result.title, 90)} — ${new URL(result.url).host} ${about}`
    })
    if (lines.length === 0) return 'The search found nothing new that can be read.'
    const list = `<results>\n${asData(takeWithin(lines, room / 2, String).join('\n'))}\n</results>`
    const { text } = numbered.show(passages, room - estimateTokens(list))
    return `${text}\n${list}\nFor the rest of one, read or search it as the document "result N".`
  }
}

/** Where the top results cannot be read, the next ones stand in for them, once. */
async function openBest(context: ToolContext, results: SearchResult[], wanted: number, id: string): Promise<Opened[]> {
  const openAll = (from: number, count: number): Promise<Opened[]> =>
    Promise.all(
      results.slice(from, from + count).map(async (result, index) => ({
        result,
        source: await openResult(context, result, false, `${id}/${from + index}`),
      })),
    )
  const first = await openAll(0, wanted)
  const missing = first.filter(({ source }) => source.snapshotId === null).length
  return missing * 2 < wanted ? first : [...first, ...(await openAll(wanted, missing))]
}

/** Makes it one of the agent's documents. A paper is its abstract, unless it is wanted `inFull` and is open. */
export async function openResult(
  context: ToolContext,
  result: SearchResult,
  inFull: boolean,
  id: string,
): Promise<Source> {
  const { run, branch, documents } = context
  const title = shorten(result.title, 120)
  const step = context.step(id, `Reading ${title}`)
  const source = await readResult(run, branch, result, inFull)
  documents.add(source)
  const site = new URL(source.source).host
  if (source.snapshotId === null) step.failed(`Could not read ${title}`, `${site} · ${source.reason}`)
  else if (source.via === 'snippet') step.done(`Read ${title}`, `${site} · abstract`)
  else step.done(`Read ${title}`, documents.corpus.missingFrom(source.snapshotId) ? `${site} · in part` : site)
  return source
}

const PASSAGES_A_PAGE = 5
/** A page that holds less than this share of what the best page holds of the query is off the subject. */
const SHARE_OF_BEST_PAGE = 0.6

/** The best passages of each page that is on the subject. A search's top results often include some that are not. */
async function bestOfPages(context: ToolContext, sources: Source[], query: string): Promise<StoredPassage[]> {
  const { run, question } = context
  const corpus = run.corpus(sources)
  const terms = corpus.weigh(query)
  const queried = new Set(stemsOf(query))
  const names = termsOf(question).filter(({ isName, stem }) => isName && queried.has(stem))
  const pages = await Promise.all(
    corpus.sources.map(async (source) => {
      const passages = await bestOfPage(context, source, `${query} ${question}`)
      const title = source.snapshotId === null ? '' : corpus.documentOf(source.snapshotId).title
      const text = [title, ...passages.map((passage) => passage.text)].join(' ')
      const stems = new Set(stemsOf(text))
      const isNamed = names.length === 0 || names.some(({ stem }) => stems.has(stem))
      return { passages: isNamed ? passages : [], weight: isNamed ? weightHeld(terms, text, title) : 0 }
    }),
  )
  const bar = Math.max(...pages.map(({ weight }) => weight)) * SHARE_OF_BEST_PAGE
  return interleave(
    pages
      .filter(({ weight }) => weight >= bar)
      .toSorted((a, b) => b.weight - a.weight)
      .map(({ passages }) => passages),
  )
}

/** A short source goes whole, and one in which no word matches goes by its start. */
async function bestOfPage({ documents }: ToolContext, { snapshotId }: Source, query: string): Promise<StoredPassage[]> {
  if (snapshotId === null) return []
  const { items: best } = await documents.search(query, PASSAGES_A_PAGE, [snapshotId], PASSAGES_A_PAGE)
  const all = documents.corpus.passagesOf(snapshotId)
  return all.length <= PASSAGES_A_PAGE ? [...best, ...all] : best.length > 0 ? best : all.slice(0, 1)
}

/** How much of a query a page holds. A word counts twice if the title has it too. */
function weightHeld(terms: WeightedTerm[], text: string, title: string): number {
  const places = [text, title].map((place) => new Set(indexedStemsOf(place)))
  return terms.reduce((sum, { stem, weight }) => sum + weight * places.filter((stems) => stems.has(stem)).length, 0)
}
