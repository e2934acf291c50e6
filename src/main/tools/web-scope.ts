import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, interleave, shorten } from '@shared/format/words'
import { NOTHING_NEW, NumberedPassages } from '../agent/numbered-passages'
import { defineTool, type Tool, type Wording } from '../agent/tool-loop'
import type { Corpus, WeightedTerm } from '../library/corpus'
import { estimateTokens } from '../models/tokens'
import type { StoredPassage } from '../store/library/passages'
import type { Source } from '../store/runs/sources'
import { stemsOf, termsOf } from '../text/terms'
import type { SearchKind, SearchResult } from '../web/types'
import { canonicalUrl } from '../web/urls'
import { REMARK_TOKENS, retrieve, type ResearcherContext, type SearchScope } from './search-scope'
import { READ_AT_ONCE, readResult, runSearch } from './web-sources'

const PASSAGES_A_READ = 10
const RESULTS_LISTED = 8

interface Opened {
  result: SearchResult
  source: Source
}

interface Gathered {
  unvisited: SearchResult[]
  opened: Opened[]
  /** The best of those opened. */
  passages: StoredPassage[]
}

/**
 * A search also fetches its top results and shows their best passages, so that most researchers need few turns. The
 * model names a result by its number, never by an address: it has no way to make Footnote request one of its own.
 */
export class WebScope implements SearchScope {
  readonly numbered: NumberedPassages
  readonly role: string
  readonly tools: Tool[]
  /** Result n is at index n - 1. */
  private readonly results: SearchResult[] = []
  private readonly sources: Source[] = []
  private readonly visited: Set<string>
  private failure: string | null = null
  private hasSearched = false

  constructor(
    private readonly researcher: ResearcherContext,
    private readonly kind: SearchKind,
  ) {
    this.role = `You are a web researcher${kind === 'scholarly' ? ', searching scholarly papers' : ''}. Prefer primary and recent sources.`
    this.numbered = new NumberedPassages((id) => this.corpus().documentOf(id))
    this.visited = new Set(researcher.assignment.seen.addresses)
    this.tools = [
      defineTool({
        name: 'read',
        description: `Reads more of a search result${kind === 'scholarly' ? ', in full text if that is open' : ''}: the passages that best match some keywords.`,
        schema: z.object({ result: z.int(), keywords: z.string() }),
        reads: true,
        run: ({ result, keywords }, id) => this.read(result, keywords, id),
      }),
    ]
  }

  corpus(): Corpus {
    return this.researcher.run.corpus(this.sources)
  }

  outage(): string | null {
    return this.hasSearched ? null : this.failure
  }

  /** Searches, and reads the top results. Null if no search could be made. */
  async gather(query: string, id: string): Promise<Gathered | null> {
    const { run, branch, lane } = this.researcher
    const quoted = `“${shorten(query, 100)}”`
    const step = lane.step(id, `Searching for ${quoted}`)
    const { results, failures } = await runSearch(run, branch, query, this.kind)
    const trouble = failures.map(({ reason }) => reason).join(' ')
    if (results.length === 0 && failures.length > 0) {
      step.failed(`Could not search for ${quoted}`, trouble)
      this.failure ??= trouble
      return null
    }
    this.hasSearched = true
    step.done(`Searched for ${quoted}`, [countOf(results.length, 'result'), trouble].filter(Boolean).join(' · '))

    const unvisited = results.filter(({ url }) => !this.visited.has(canonicalUrl(url)))
    const opened = await this.openBest(unvisited, id)
    const passages = await bestOfPages(
      this.researcher,
      opened.map(({ source }) => source),
      query,
    )
    return { unvisited, opened, passages }
  }

  async search(query: string, id: string): Promise<Wording> {
    const gathered = await this.gather(query, id)
    if (gathered === null) return () => 'The search failed. Work with what you have.'
    const { unvisited, opened, passages } = gathered
    return (tokens) => {
      for (const { result, source } of opened) this.keep(result.url, source)
      const listing = unvisited.slice(0, RESULTS_LISTED).flatMap((result) => {
        const source = opened.find((entry) => entry.result === result)?.source
        return source?.snapshotId === null
          ? []
          : this.describeResult(result, source && passages.some(({ snapshotId }) => snapshotId === source.snapshotId))
      })
      const list = `<results>\n${asData(listing.join('\n'))}\n</results>`
      const { text } = this.numbered.show(passages, tokens - estimateTokens(list) - REMARK_TOKENS)
      return listing.length === 0 ? 'The search found nothing new that can be read.' : `${text}\n${list}`
    }
  }

  /** Where the top results cannot be read, the next ones stand in for them, once. */
  private async openBest(results: SearchResult[], id: string): Promise<Opened[]> {
    const wanted = READ_AT_ONCE[this.kind]
    const openAll = (from: number, count: number): Promise<Opened[]> =>
      Promise.all(
        results
          .slice(from, from + count)
          .map(async (result, index) => ({ result, source: await this.open(result, false, `${id}/${from + index}`) })),
      )
    const first = await openAll(0, wanted)
    const missing = first.filter(({ source }) => source.snapshotId === null).length
    return missing * 2 < wanted ? first : [...first, ...(await openAll(wanted, missing))]
  }

  private async read(number: number, keywords: string, id: string): Promise<Wording | string> {
    const result = this.results[number - 1]
    if (!result) return 'No search result has that number.'
    const source = await this.open(result, true, id)
    const passages = await bestOfPage(this.researcher, source, keywords, PASSAGES_A_READ)
    return (tokens) => {
      this.keep(result.url, source)
      if (source.snapshotId === null) return `It cannot be read. ${asData(source.reason ?? '')}`
      return this.numbered.show(passages, tokens - REMARK_TOKENS).text || NOTHING_NEW
    }
  }

  private async open(result: SearchResult, inFull: boolean, id: string): Promise<Source> {
    const { run, branch, lane } = this.researcher
    const title = shorten(result.title, 120)
    const step = lane.step(id, `Reading ${title}`)
    const source = await readResult(run, branch, result, inFull)
    const site = new URL(source.source).host
    if (source.snapshotId === null) step.failed(`Could not read ${title}`, `${site} · ${source.reason}`)
    else if (source.via === 'snippet') step.done(`Read ${title}`, `${site} · abstract`)
    else step.done(`Read ${title}`, run.corpus([source]).missingFrom(source.snapshotId) ? `${site} · in part` : site)
    return source
  }

  private keep(url: string, source: Source): void {
    this.visited.add(canonicalUrl(url))
    if (!this.sources.some((other) => other.source === source.source)) this.sources.push(source)
  }

  private describeResult(result: SearchResult, isShown: boolean | undefined): string {
    const number = this.results.push(result)
    const about =
      isShown === undefined
        ? `(not read) ${shorten(result.snippet, 140)}`
        : isShown
          ? '(best passages above)'
          : '(little on this)'
    return `${number}. ${shorten(result.title, 90)} — ${new URL(result.url).host} ${about}`
  }
}

const PASSAGES_A_PAGE = 5
/** A page that holds less than this share of what the best page holds of the query is off the subject. */
const SHARE_OF_BEST_PAGE = 0.6

/** The best passages of each page that is on the subject. A search's top results often include some that are not. */
async function bestOfPages(researcher: ResearcherContext, sources: Source[], query: string): Promise<StoredPassage[]> {
  const { run, assignment } = researcher
  const corpus = run.corpus(sources)
  const terms = corpus.weigh(query)
  const queried = new Set(stemsOf(query))
  const names = termsOf(assignment.question).filter(({ isName, stem }) => isName && queried.has(stem))
  const pages = await Promise.all(
    corpus.sources.map(async (source) => {
      const passages = await bestOfPage(researcher, source, `${query} ${assignment.question}`, PASSAGES_A_PAGE)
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
async function bestOfPage(
  researcher: ResearcherContext,
  source: Source,
  query: string,
  limit: number,
): Promise<StoredPassage[]> {
  if (source.snapshotId === null) return []
  const corpus = researcher.run.corpus([source])
  const best = await retrieve(researcher, corpus, query, limit, source.snapshotId)
  const all = corpus.passagesOf(source.snapshotId)
  return all.length <= limit ? [...best, ...all] : best.length > 0 ? best : all.slice(0, 1)
}

/** How much of a query a page holds. A word counts twice if the title has it too. */
function weightHeld(terms: WeightedTerm[], text: string, title: string): number {
  const places = [text, title].map((place) => new Set(stemsOf(place)))
  return terms.reduce((sum, { stem, weight }) => sum + weight * places.filter((stems) => stems.has(stem)).length, 0)
}
