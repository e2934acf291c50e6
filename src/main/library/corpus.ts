import type { TextRange } from '@shared/snapshot'
import { sliceOf } from '../evidence/evidence'
import type { Database } from '../store/database'
import {
  countPassages,
  countPassagesWith,
  matchPassages,
  neighbourhoodOf,
  passageAt,
  passagesOf,
  type Place,
  type ScoredPassage,
  snapshotsWith,
  type StoredPassage,
} from '../store/passages'
import { findSnapshotHead } from '../store/snapshots'
import type { Source } from '../store/sources'
import { skipped } from './file-problems'
import { type Term, termsOf } from './terms'

/** A pasted page of text would otherwise become a query of a thousand words. */
const MAX_TERMS = 48

export interface CorpusDocument {
  snapshotId: string
  source: string
  name: string
  title: string
}

export interface WeightedTerm extends Term {
  /** Higher for a rarer word, and highest for one that no passage has. */
  weight: number
}

/** A fixed set of snapshots under the names that one run knows them by. Nothing outside it is ever found. */
export class Corpus {
  /** Every source, with each repeat of the same content marked as skipped. */
  readonly sources: Source[]
  private readonly bySnapshot = new Map<string, Source>()

  constructor(
    private readonly db: Database,
    sources: Source[],
  ) {
    // The shorter name is the original more often than not: "report.pdf" before "report (1).pdf".
    for (const source of sources.toSorted((a, b) => a.name.length - b.name.length)) {
      if (source.snapshotId !== null && !this.bySnapshot.has(source.snapshotId))
        this.bySnapshot.set(source.snapshotId, source)
    }
    this.sources = sources.map((source) => {
      const original = source.snapshotId === null ? source : this.bySnapshot.get(source.snapshotId)
      return !original || original === source
        ? source
        : { ...source, ...skipped(`It has the same content as ${original.name}.`) }
    })
  }

  get snapshotIds(): string[] {
    return this.sources.flatMap(({ snapshotId }) => snapshotId ?? [])
  }

  documentOf(snapshotId: string): CorpusDocument {
    const entry = this.bySnapshot.get(snapshotId)
    if (!entry) throw new Error(`Snapshot ${snapshotId} is not among this run’s sources.`)
    const title = findSnapshotHead(this.db, snapshotId)?.title ?? entry.name.slice(entry.name.lastIndexOf('/') + 1)
    return { snapshotId, source: entry.source, name: entry.name, title }
  }

  search(query: string, limit: number, within: string[] = this.snapshotIds): ScoredPassage[] {
    const words = termsOf(query).map(({ word }) => word)
    return matchPassages(this.db, within, words.slice(0, MAX_TERMS), limit)
  }

  snapshotsWith(terms: Term[]): string[] {
    return snapshotsWith(
      this.db,
      this.snapshotIds,
      terms.map(({ word }) => word),
    )
  }

  weigh(query: string): WeightedTerm[] {
    const scope = this.snapshotIds
    const total = countPassages(this.db, scope)
    return termsOf(query)
      .slice(0, MAX_TERMS)
      .map((term) => {
        const holding = countPassagesWith(this.db, scope, term.word)
        return { ...term, weight: 1 + Math.log((total + 1) / (holding + 1)) }
      })
  }

  passagesOf(snapshotId: string): StoredPassage[] {
    return passagesOf(this.db, snapshotId)
  }

  /** Its own sentences with those of its neighbours, since a page or a passage may end in the middle of a thought. */
  sentencesAround(passage: StoredPassage): (TextRange & { text: string })[] {
    return neighbourhoodOf(this.db, passage)
      .filter((other) => other.kind === 'prose' && other.context === passage.context)
      .flatMap((other) => other.sentences.map((range) => ({ ...range, text: sliceOf(other, range) })))
  }

  passageAt(place: Place): StoredPassage {
    return passageAt(this.db, place)
  }
}
