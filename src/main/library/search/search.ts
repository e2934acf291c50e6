import type { Database } from '../../store/database'
import { matchPassages } from '../../store/passages'
import { termsOf } from '../terms'
import type { Search } from './types'

const MAX_TERMS = 48

/** Search by keyword. */
export function createSearch(db: Database): Search {
  return {
    find(query, scope, limit) {
      const words = termsOf(query).map(({ word }) => word)
      const passages = matchPassages(db, scope, words.slice(0, MAX_TERMS), limit)
      return Promise.resolve(passages.map((passage) => ({ ...passage, relevance: null })))
    },
    unembedded: () => null,
    embed: () => Promise.resolve(),
    prepare: () => Promise.resolve(),
    notes: () => [],
    onChange: () => () => undefined,
    close: () => Promise.resolve(),
  }
}
