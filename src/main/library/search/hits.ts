import type { LibraryHit } from '@shared/contract/library'
import { matchOtherPassages } from '../../store/library/passages'
import { searchTermsOf } from '../../text/search-terms'
import type { Corpus } from '../corpus'
import { MAX_TERMS } from './ranking'
import type { Search } from './types'

/** `within` is a list of snapshots, by default all of the folder's. */
export type FolderSearch = (query: string, limit: number, within?: string[]) => Promise<LibraryHit[]>

/** The user's own search, outside any run. */
export function searchOf(corpus: Corpus, search: Search, signal: AbortSignal): FolderSearch {
  return async (typed, limit, scope) => {
    const { question, within } = corpus.narrow(typed, scope)
    const query = question.trim() || typed
    const found = await search.find(query, within, limit, signal)
    // Reference lists and running headers rank last. One that matches better than all else is never crowded out.
    const terms = searchTermsOf(query).slice(0, MAX_TERMS)
    const words = terms.map(({ word }) => word)
    const others = matchOtherPassages(corpus.db, within, words, limit)
    const isBest = others[0] !== undefined && others[0].score > (corpus.match(terms, 1, within)[0]?.score ?? 0)
    const room = isBest && limit > 1 ? limit - 1 : limit
    const passages = [...found.slice(0, room), ...others.map((passage) => ({ ...passage, score: 0 }))]
    return passages.slice(0, limit).map((passage) => {
      const { snapshotId, start, end, page, text, score } = passage
      const { source, name, title } = corpus.documentOf(snapshotId)
      const locator = corpus.locatorOf(passage, passage)
      const tableHead = passage.kind === 'table' ? passage.context : null
      return { source, name, title, snapshotId, start, end, page, locator, tableHead, text, score }
    })
  }
}
