import pLimit from 'p-limit'
import { messageOf } from '@shared/errors'
import type { Embedder, LocalModels } from '../../models/encoders/types'
import { untilAborted } from '../../platform/time'
import type { Database } from '../../store/database'
import { passageAt, type Place } from '../../store/library/passages'
import {
  loadVectorFunctions,
  markEmbedded,
  placesToEmbed,
  signsOf,
  signsOfSnapshots,
  similaritiesTo,
  snapshotsToEmbed,
  storeVectors,
  type Signs,
} from '../../store/library/vectors'
import { mayBeEnglish } from '../../text/stop-words'
import { keyOf, textToRead, type Similarities } from './ranking'

/** Batches are small, since a query has to wait for the one in progress. */
const BATCH = 4
/** Comparing only the signs of two vectors is approximate, so this many candidates are compared exactly. */
const COMPARED_IN_FULL = 1_000
/** A few seconds' work, at most. */
const MOST_EMBEDDED_ON_DEMAND = 32
const MOST_IN_USE = 1_000

interface EmbeddedQuery {
  embedder: Embedder
  vector: Float32Array
}

/** The passages' embeddings: makes them, and searches by them. */
export class Embeddings {
  /** Why vectors cannot be compared on this machine, once that has been tried. */
  private problem: string | null | undefined
  private signs: SignIndex | null = null
  /** One batch at a time, so that two callers never embed the same passage. */
  private readonly inTurn = pLimit(1)
  /** What each folder still has to embed. */
  private readonly backlogs = new Set<Set<string>>()
  /** The latest first. */
  private inUse: string[] = []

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
  async embed(snapshotIds: string[], signal: AbortSignal): Promise<void> {
    for (const id of snapshotIds) {
      let outcome
      do outcome = await this.takeTurn(id, signal)
      while (outcome === 'more')
      if (outcome === 'stopped') return
    }
  }

  async embedInBackground(snapshotIds: string[], signal: AbortSignal, onEach: () => void): Promise<void> {
    const own = new Set(snapshotIds)
    this.backlogs.add(own)
    try {
      for (let [first] = own; first !== undefined; [first] = own) {
        const id = this.inUse.find((used) => this.backlogs.values().some((backlog) => backlog.has(used))) ?? first
        const outcome = await this.takeTurn(id, signal)
        if (outcome === 'stopped') return
        if (outcome === 'more') continue
        for (const backlog of this.backlogs) backlog.delete(id)
        onEach()
      }
    } finally {
      this.backlogs.delete(own)
    }
  }

  prefer(snapshotIds: string[]): void {
    this.inUse = [...new Set([...snapshotIds, ...this.inUse])].slice(0, MOST_IN_USE)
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

  private takeTurn(snapshotId: string, signal: AbortSignal): ReturnType<Embeddings['embedBatch']> {
    return untilAborted(
      this.inTurn(() => this.embedBatch(snapshotId, signal)),
      signal,
    )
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

/** Beyond the largest library, so that what has been deleted does not pile up. */
const MOST_KEPT = 20_000

/**
 * Finds the passages whose vectors' signs agree most with a query's. A snapshot never changes, so once it is embedded
 * its signs stay in memory, 48 bytes a passage, where a scan is several times faster than in SQL.
 */
export class SignIndex {
  private readonly kept = new Map<string, Signs>()

  constructor(
    private readonly db: Database,
    readonly model: string,
  ) {}

  /** In no order. */
  nearest(vector: Float32Array, scope: string[], limit: number): Place[] {
    const snapshots = this.load(scope)
    const distances = distancesFrom(signsOf(vector), snapshots)
    // Distances are small whole numbers, so counting them finds the last one wanted without a sort.
    const counts = new Int32Array(vector.length + 1)
    for (const own of distances) counts[own] = (counts[own] ?? 0) + 1
    let farthest = 0
    let room = limit
    for (; (counts[farthest] ?? Infinity) < room; farthest++) room -= counts[farthest] ?? 0

    const places: Place[] = []
    let passage = 0
    for (const { snapshotId, starts } of snapshots) {
      for (const start of starts) {
        const own = distances[passage++] ?? 0
        if (own < farthest || (own === farthest && room-- > 0)) places.push({ snapshotId, start })
      }
    }
    return places
  }

  private load(scope: string[]): Signs[] {
    if (this.kept.size > MOST_KEPT) this.kept.clear()
    const ids = [...new Set(scope)]
    const unknown = ids.filter((id) => !this.kept.has(id))
    const unfinished = new Set(snapshotsToEmbed(this.db, this.model, unknown))
    const read = new Map(signsOfSnapshots(this.db, this.model, unknown).map((signs) => [signs.snapshotId, signs]))
    for (const [id, signs] of read) if (!unfinished.has(id)) this.kept.set(id, signs)
    return ids.flatMap((id) => this.kept.get(id) ?? read.get(id) ?? [])
  }
}

function distancesFrom(query: Int32Array, snapshots: Signs[]): Uint16Array {
  const distances = new Uint16Array(snapshots.reduce((sum, { starts }) => sum + starts.length, 0))
  let passage = 0
  for (const { signs } of snapshots) {
    for (let from = 0; from < signs.length; from += query.length) distances[passage++] = distance(query, signs, from)
  }
  return distances
}

/** How many bits differ, counted in pairs, then fours, then bytes. */
function distance(query: Int32Array, signs: Int32Array, from: number): number {
  let sum = 0
  for (let word = 0; word < query.length; word++) {
    let bits = (query[word] ?? 0) ^ (signs[from + word] ?? 0)
    bits -= (bits >>> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333)
    sum += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
  }
  return sum
}
