import { posix, sep } from 'node:path'
import { zoteroTextAt } from '@shared/contract/zotero'
import type { Snapshot, TextRange } from '@shared/document/snapshot'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { isAddress } from '@shared/report/reading'
import type { Citation } from '@shared/report/schema'
import { withFileName } from '../documents/identity/identity'
import type { Queryable } from '../documents/tables/query'
import type { Database } from '../store/database'
import { warningIfPartial } from '../store/library/readings'
import {
  bytesOfPassages,
  countPassages,
  countPassagesWith,
  findPassage,
  neighbourhoodOf,
  passageAt,
  passagesOf,
  snapshotsWith,
  type Place,
  type ScoredPassage,
  type StoredPassage,
} from '../store/library/passages'
import {
  blobOf,
  findSnapshot,
  findSnapshotHead,
  openingOf,
  pagesOfSnapshot,
  textOfSnapshot,
} from '../store/library/snapshots'
import type { Source } from '../store/runs/sources'
import { sliceOf, type SourceRange } from '../text/evidence'
import { searchTermsOf } from '../text/search-terms'
import type { Term } from '../text/terms'
import { skipped } from './files/file-problems'
import { locatorOf } from './locators'
import type { DocumentsMeant } from './search/documents-meant'
import { mentionsIn } from './mentions'
import { matchKeywords, matchQuestion, MAX_TERMS } from './search/ranking'
import { familiesOf } from './source-families'

/** Enough of a text to tell whether another carries the same story. */
const COMPARED_CHARACTERS = 30_000

export type CorpusDocument = Omit<
  Citation,
  'number' | 'start' | 'end' | 'page' | 'locator' | 'quote' | 'region' | 'query'
>

export interface WeightedTerm extends Term {
  /** Higher for a rarer word, and highest for one that no passage has. */
  weight: number
}

/** A fixed set of snapshots under the names that one run knows them by. Nothing outside it is ever found. */
export class Corpus {
  /** Every source, with each repeat of the same content marked as skipped. */
  readonly sources: Source[]
  private readonly repeats = new Map<string, Source>()
  private readonly bySnapshot = new Map<string, Source>()
  private bySource: Map<string, Source> | undefined

  constructor(
    readonly db: Database,
    private readonly given: Source[],
  ) {
    // The shorter name is the original more often than not: "report.pdf" before "report (1).pdf".
    for (const source of given.toSorted((a, b) => a.name.length - b.name.length)) {
      if (source.snapshotId !== null && !this.bySnapshot.has(source.snapshotId))
        this.bySnapshot.set(source.snapshotId, source)
    }
    this.sources = given.map((source) => {
      const original = source.snapshotId === null ? source : this.bySnapshot.get(source.snapshotId)
      if (!original || original === source) return source
      this.repeats.set(source.source, original)
      return { ...source, ...skipped(`It has the same content as ${original.name}.`) }
    })
  }

  isRepeat({ source }: Source): boolean {
    return this.repeats.has(source)
  }

  /** The source itself, unless it repeats another. */
  originalOf(source: Source): Source {
    return this.repeats.get(source.source) ?? source
  }

  /** What is at a path or an address, even if it repeats another. */
  readingOf(source: string): Source | undefined {
    this.bySource ??= new Map(this.given.map((entry) => [entry.source, entry]))
    return this.bySource.get(source)
  }

  get snapshotIds(): string[] {
    return this.sources.flatMap(({ snapshotId }) => snapshotId ?? [])
  }

  documentOf(snapshotId: string): CorpusDocument {
    const entry = this.bySnapshot.get(snapshotId)
    if (!entry) throw new Error(`Snapshot ${snapshotId} is not among this run’s sources.`)
    const { source, name, via } = entry
    const head = findSnapshotHead(this.db, snapshotId)
    const own =
      head && (via === 'folder' || via === 'dropped') && !isAddress(source) ? withFileName(head, source) : head
    const { title, authors = [], kind, period, published = null, doi = null } = entry.details ?? own ?? {}
    const { container, organisations, tags } = entry.details ?? {}
    const fallbackTitle = name.slice(name.lastIndexOf('/') + 1)
    return {
      snapshotId,
      source,
      name,
      title: title ?? fallbackTitle,
      authors,
      ...(organisations?.length && { organisations }),
      ...(tags?.length && { tags }),
      ...(container && { container }),
      ...(kind && { documentKind: kind }),
      ...(period && { period }),
      published,
      doi,
      citationKey: entry.details?.citationKey ?? null,
      isSnippet: via === 'snippet' || zoteroTextAt(source) === 'abstract',
    }
  }

  /**
   * The digest of its file's bytes. Unlike a snapshot's id, it stays the same when a new version reads the file again.
   */
  digestOf(snapshotId: string): string | null {
    return blobOf(this.db, snapshotId) ?? null
  }

  /** Why its copy may lack some of what the source says. Null for one that was read whole. */
  missingFrom(snapshotId: string): string | null {
    return warningIfPartial(this.db, snapshotId)
  }

  /** A citation, moved to the same words in this corpus's reading of the same bytes. Otherwise it stays as it is. */
  carryOver(citation: Citation): Citation {
    const { source, snapshotId: was, quote, start: from } = citation
    const snapshotId = this.readingOf(source)?.snapshotId
    if (citation.region ?? citation.query) return citation
    if (!snapshotId || this.bySnapshot.has(was) || blobOf(this.db, snapshotId) !== blobOf(this.db, was)) return citation
    const [start] = this.passagesOf(snapshotId)
      .flatMap((passage) => (passage.text.includes(quote) ? passage.start + passage.text.indexOf(quote) : []))
      .sort((a, b) => Math.abs(a - from) - Math.abs(b - from))
    return start === undefined ? citation : { ...citation, snapshotId, start, end: start + quote.length }
  }

  locatorOf(passage: StoredPassage, range: TextRange): string | null {
    return locatorOf(findSnapshotHead(this.db, passage.snapshotId)?.format ?? '', passage, range)
  }

  /** The words and the place of a picture's caption or a query's rows. */
  quoteAt(range: SourceRange): Pick<Citation, 'quote' | 'page' | 'locator'> {
    const { snapshotId, start, end, query } = range
    const page = range.page ?? pagesOfSnapshot(this.db, snapshotId).findLast((one) => one.start <= start)?.page ?? null
    const over = query && (query.usedCount ? `query over ${countOf(query.usedCount, 'row')}` : 'query')
    const locator = [page && `p. ${page}`, over].filter(Boolean).join(', ') || null
    return { quote: textOfSnapshot(this.db, snapshotId).slice(start, end), page, locator }
  }

  /** Gives sources that are not independent of each other the same id. */
  familiesOf(snapshotIds: string[]): Map<string, string> {
    return familiesOf(
      [...new Set(snapshotIds)].map((id) => {
        const { source, doi } = this.documentOf(id)
        return { id, doi, url: isAddress(source) ? source : null, text: openingOf(this.db, id, COMPARED_CHARACTERS) }
      }),
    )
  }

  /** The snapshots of the files that these paths or globs pick out, relative to the folder. A subfolder picks all in it. */
  within(patterns: string[]): string[] {
    if (patterns.length === 0) return this.snapshotIds
    const picked = patterns.flatMap((typed) => {
      const pattern = posix.normalize(typed.replaceAll(sep, '/')).replace(/\/$/, '').normalize()
      const isMeant = ({ name, source }: Source): boolean =>
        source === typed ||
        `${name}/`.normalize().startsWith(`${pattern}/`) ||
        posix.matchesGlob(name.normalize(), pattern)
      const files = this.given.filter(isMeant)
      const ids = files.flatMap(({ snapshotId }) => snapshotId ?? [])
      if (ids.length > 0) return ids
      throw new UserError(
        files[0]
          ? `${files[0].name} was not read. ${files[0].reason ?? ''}`
          : `No file matches “${typed}”. Give a path within the folder, or a glob such as "**/*.pdf".`,
      )
    })
    return [...new Set(picked)]
  }

  /** The files, for SQL over their tables. Each is loaded only if it is asked for. */
  queryable(): (Queryable & { source: string; snapshotId: string })[] {
    return this.sources.flatMap(({ source, name, snapshotId }) =>
      snapshotId === null ? [] : { source, name, snapshotId, load: () => this.snapshotOf(snapshotId) },
    )
  }

  match(terms: Term[], limit: number, within: string[] = this.snapshotIds): ScoredPassage[] {
    return matchKeywords(this.db, terms, within, limit)
  }

  matchQuestion(question: string, meant: DocumentsMeant, limit: number, within: string[]): ScoredPassage[] {
    return matchQuestion(this.db, question, meant, within, limit)
  }

  /** The question without its `@` mentions, and the snapshots that they keep it to: all of them, if it has none. */
  narrow(question: string, within: string[] = this.snapshotIds): { question: string; within: string[] } {
    const files = this.given.filter(({ snapshotId }) => snapshotId !== null)
    const { names, rest } = mentionsIn(
      question,
      files.map(({ name }) => name),
    )
    const ids = new Set(files.filter(({ name }) => names.includes(name)).map(({ snapshotId }) => snapshotId))
    return { question: rest, within: ids.size > 0 ? within.filter((id) => ids.has(id)) : within }
  }

  /**
   * The snapshots that contain any of `terms`. A term that is part of a longer name counts only next to another word of
   * that name.
   */
  snapshotsWith(terms: Term[]): string[] {
    const groups = terms.flatMap(({ word, beside }) => {
      const others = terms.filter(({ stem }) => beside.includes(stem))
      return others.length === 0 ? [[word]] : others.map((other) => [word, other.word])
    })
    return snapshotsWith(this.db, this.snapshotIds, groups)
  }

  /** What a document is called: its title and, unless it is a web page, its file's name without the extension. */
  labelOf(snapshotId: string): string {
    const entry = this.bySnapshot.get(snapshotId)
    const fileName = !entry || isAddress(entry.source) ? '' : entry.name.replace(/\.\w+$/, '')
    return `${findSnapshotHead(this.db, snapshotId)?.title ?? ''} ${fileName}`
  }

  weigh(query: string): WeightedTerm[] {
    const scope = this.snapshotIds
    const total = countPassages(this.db, scope)
    return searchTermsOf(query)
      .slice(0, MAX_TERMS)
      .map((term) => {
        const holding = countPassagesWith(this.db, scope, term.word)
        return { ...term, weight: 1 + Math.log((total + 1) / (holding + 1)) }
      })
  }

  passagesOf(snapshotId: string): StoredPassage[] {
    return passagesOf(this.db, snapshotId)
  }

  snapshotOf(snapshotId: string): Snapshot {
    const snapshot = findSnapshot(this.db, snapshotId)
    if (!snapshot) throw new Error(`Snapshot ${snapshotId} is no longer stored.`)
    return snapshot
  }

  /** Zero for a format without pages. */
  pageCountOf(snapshotId: string): number {
    return pagesOfSnapshot(this.db, snapshotId).length
  }

  /** The size of its passages' text, in UTF-8. */
  bytesOf(snapshotId: string): number {
    return bytesOfPassages(this.db, snapshotId)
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

  findPassage(place: Place): StoredPassage | undefined {
    return findPassage(this.db, place)
  }

  passageAfter(passage: StoredPassage): StoredPassage | undefined {
    return neighbourhoodOf(this.db, passage).find(({ start }) => start > passage.start)
  }
}
