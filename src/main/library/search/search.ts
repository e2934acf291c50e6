import { setImmediate } from 'node:timers/promises'
import type { LocalModels } from '../../models/encoders/types'
import type { Database } from '../../store/database'
import { findPassage } from '../../store/library/passages'
import { mayBeEnglish } from '../../text/stop-words'
import { DocumentMatcher } from './documents-meant'
import { Embeddings } from './embeddings'
import { CANDIDATES, fuse, liftAnnotated, matchQuestion, rerank, textToRead } from './ranking'
import type { Search } from './types'

/** Under a second's work on two cores. */
const RERANKED = 15

const NO_MODELS: LocalModels = {
  embedder: () => null,
  reranker: () => null,
  prepare: () => Promise.resolve(),
  notes: () => [],
  onChange: () => () => undefined,
  close: () => Promise.resolve(),
}

/**
 * Hybrid search: keyword and vector search each supply candidates, and the reranker reorders the best. Without the
 * local models, only keywords are used.
 */
export function createSearch(
  db: Database,
  models: LocalModels = NO_MODELS,
  now: () => Date = () => new Date(),
): Search {
  const embeddings = new Embeddings(db, models)
  const documents = new DocumentMatcher(db, now)

  /** The English reranker would call any other language irrelevant. */
  async function oddsOf(query: string, texts: string[], signal: AbortSignal): Promise<(number | null)[]> {
    const reranker = models.reranker()
    const canRead = (text: string): boolean => reranker !== null && (reranker.isMultilingual || mayBeEnglish(text))
    const readable = canRead(query) ? [...new Set(texts)].filter(canRead) : []
    const odds = readable.length > 0 ? await reranker?.score(query, readable, signal) : null
    return texts.map((text) => odds?.[readable.indexOf(text)] ?? null)
  }

  return {
    async find(query, scope, limit, signal, { reranked = RERANKED } = {}) {
      const depth = Math.max(CANDIDATES, limit + 1)
      const meant = documents.match(query, scope)
      // The query is embedded in another process while this one runs the keyword search.
      const [embedded, matches] = await Promise.all([
        embeddings.embedQuery(query, signal),
        setImmediate().then(() => matchQuestion(db, query, meant, scope, depth)),
      ])
      if (embedded && matches.length < limit) await embeddings.catchUp(scope, signal)
      const similarities = embedded && embeddings.compare(embedded, scope, matches)
      const fused = liftAnnotated(db, fuse(matches, similarities, depth, meant))
      // A passage may have been deleted while the models worked.
      const best = fused.slice(0, Math.max(limit, reranked)).flatMap(({ score, ...place }) => {
        const passage = findPassage(db, place)
        return passage ? { ...passage, score } : []
      })
      const texts = best.slice(0, reranked).map((passage) => textToRead(db, passage))
      const odds = await oddsOf(query, texts, signal)
      const judged = best.map((passage, index) => ({ ...passage, relevance: chanceOf(odds[index] ?? null) }))
      return rerank(judged, odds).slice(0, limit)
    },
    documentsMeant: (question, scope) => documents.match(question, scope),
    judge: async (query, texts, signal) => (await oddsOf(query, texts, signal)).map(chanceOf),
    unembedded: (snapshotIds) => embeddings.unembedded(snapshotIds),
    embed: (snapshotIds, signal) => embeddings.embed(snapshotIds, signal),
    embedInBackground: (snapshotIds, signal, onEach) => embeddings.embedInBackground(snapshotIds, signal, onEach),
    prefer: (snapshotIds) => embeddings.prefer(snapshotIds),
    prepare: (signal, onProgress) => models.prepare(signal, onProgress),
    notes: () => [...models.notes(), ...embeddings.notes()],
    onChange: (listener) => models.onChange(listener),
    close: () => models.close(),
  }
}

function chanceOf(odds: number | null): number | null {
  return odds === null ? null : 1 / (1 + Math.exp(-odds))
}
