import pLimit from 'p-limit'
import { messageOf } from '@shared/errors'
import type { Embedder, LocalModels } from '../../models/encoders/types'
import type { Database } from '../../store/database'
import { passageAt, type Place } from '../../store/library/passages'
import { loadVectorFunctions, markEmbedded, placesToEmbed, similaritiesTo, snapshotsToEmbed, storeVectors } from '../../store/library/vectors'
import { untilAborted } from '../../until-aborted'
import { mayBeEnglish } from './english'
import { textToRead } from './passage-text'
import { keyOf, type Similarities } from './ranking'
import { SignIndex } from './sign-index'

/** A query waits for the batch that is under way. */
const BATCH = 4
/** Signs are a rough guide, so this many are compared in full. */
const COMPARED_IN_FULL = 1_000
/** A few seconds' work, at most. */
const MOST_EMBEDDED_ON_DEMAND = 32

interface EmbeddedQuery {
  embedder: Embedder
  vector: Float32Array
}

/** The passages' embeddings: makes them, and searches by them. */
export class Meanings {
  /** Why vectors cannot be compared on this machine, once that has been tried. */
  private problem: string | null | undefined
  private signs: SignIndex | null = null
  /** One batch at a time, so that two callers never embed the same passage. */
  private readonly inTurn = pLimit(1)

  constructor(
    private readonly db: Database,
    private readonly models: Pick<LocalModels, 'embedder'>,
  ) {}

  notes(): string[] {
    return this.problem
      ? [`Search goes by keywords, not by meaning: sqlite-vec cannot run here (${this.problem}).`]
      : []
  }

  unembedded(snapshotIds: string[]): string[] | null {
    const embedder = this.embedder()
    return embedder && snapshotsToEmbed(this.db, embedder.id, snapshotIds)
  }

  /** Stops early if the embedder fails or is switched off. */
  async embed(snapshotIds: string[], signal: AbortSignal, onEach?: () => void): Promise<void> {
    for (const id of snapshotIds) {
      let outcome
      do
        outcome = await untilAborted(
          this.inTurn(() => this.embedBatch(id, signal)),
          signal,
        )
      while (outcome === 'more')
      if (outcome === 'stopped') return
      onEach?.()
    }
  }

  /** Embeds what the scope lacks, if that is little enough to wait for. */
  async catchUp(scope: string[], signal: AbortSignal): Promise<void> {
    const embedder = this.embedder()
    if (embedder === null) return
    const ids = snapshotsToEmbed(this.db, embedder.id, scope)
    const missing = placesToEmbed(this.db, embedder.id, ids, MOST_EMBEDDED_ON_DEMAND + 1)
    if (missing.length <= MOST_EMBEDDED_ON_DEMAND) await this.embed(ids, signal)
  }

  /** Null where the embedder cannot be asked. */
  async embedQuery(query: string, signal: AbortSignal): Promise<EmbeddedQuery | null> {
    const embedder = this.embedder()
    if (embedder === null || !(embedder.isMultilingual || mayBeEnglish(query))) return null
    const vector = await embedder.embedQuery(query, signal)
    return vector && { embedder, vector }
  }

  /** The nearest passages of the scope, and `others` wherever they have vectors. */
  compare({ embedder, vector }: EmbeddedQuery, scope: string[], others: Place[]): Similarities {
    if (this.signs?.model !== embedder.id) this.signs = new SignIndex(this.db, embedder.id)
    const places = [...this.signs.nearest(vector, scope, COMPARED_IN_FULL), ...others]
    const distinct = new Map(places.map((place) => [keyOf(place), place]))
    const passages = similaritiesTo(this.db, embedder.id, vector, [...distinct.values()])
    return { passages, leastSimilarity: embedder.leastSimilarity }
  }

  private async embedBatch(snapshotId: string, signal: AbortSignal): Promise<'more' | 'done' | 'stopped'> {
    signal.throwIfAborted()
    const embedder = this.embedder()
    if (embedder === null) return 'stopped'
    const places = placesToEmbed(this.db, embedder.id, [snapshotId], BATCH)
    if (places.length > 0) {
      const texts = places.map((place) => textToRead(this.db, passageAt(this.db, place)))
      const vectors = await embedder.embedPassages(texts, signal)
      if (vectors === null) return 'stopped'
      const rows = vectors.flatMap((vector, index) => (places[index] ? { ...places[index], vector } : []))
      storeVectors(this.db, embedder.id, rows)
    }
    if (places.length === BATCH) return 'more'
    markEmbedded(this.db, embedder.id, snapshotId)
    return 'done'
  }

  private embedder(): Embedder | null {
    const embedder = this.models.embedder()
    if (embedder !== null && this.problem === undefined) {
      try {
        loadVectorFunctions(this.db)
        this.problem = null
      } catch (error) {
        this.problem = messageOf(error)
      }
    }
    return this.problem === null ? embedder : null
  }
}
