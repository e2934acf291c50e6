import { interleave } from '@shared/interleave'
import type { WeightedTerm } from '../../library/corpus'
import type { StoredPassage } from '../../store/library/passages'
import type { Source } from '../../store/runs/sources'
import { stemsOf, termsOf } from '../../text/terms'
import { retrieve, type Post } from '../../tools/search-scope'

const PASSAGES_A_PAGE = 5
/** A page that holds less than this share of what the best page holds of the query is off the subject. */
const SHARE_OF_BEST_PAGE = 0.6

/** The best passages of each page that is on the subject. A search's top results often include some that are not. */
export async function bestOfPages(post: Post, sources: Source[], query: string): Promise<StoredPassage[]> {
  const { run, assignment } = post
  const corpus = run.corpus(sources)
  const terms = corpus.weigh(query)
  const queried = new Set(stemsOf(query))
  const names = termsOf(assignment.question).filter(({ isName, stem }) => isName && queried.has(stem))
  const pages = await Promise.all(
    corpus.sources.map(async (source) => {
      const passages = await bestOfPage(post, source, `${query} ${assignment.question}`, PASSAGES_A_PAGE)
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
export async function bestOfPage(post: Post, source: Source, query: string, limit: number): Promise<StoredPassage[]> {
  if (source.snapshotId === null) return []
  const corpus = post.run.corpus([source])
  const best = await retrieve(post, corpus, query, limit, source.snapshotId)
  const all = corpus.passagesOf(source.snapshotId)
  return all.length <= limit ? [...best, ...all] : best.length > 0 ? best : all.slice(0, 1)
}

/** How much of a query a page holds. A word counts twice if the title has it too. */
function weightHeld(terms: WeightedTerm[], text: string, title: string): number {
  const places = [text, title].map((place) => new Set(stemsOf(place)))
  return terms.reduce((sum, { stem, weight }) => sum + weight * places.filter((stems) => stems.has(stem)).length, 0)
}
