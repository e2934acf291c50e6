import { z } from 'zod'
import { interleave } from '@shared/format/words'
import type { Extent } from '../agent/assignment'
import type { Branch, RunContext, StepHandle } from '../agent/context'
import type { Corpus } from '../library/corpus'
import { isUnread } from '../library/files/file-problems'
import { needOf, type Need } from '../library/needs'
import { keyOf } from '../library/search/ranking'
import { placeSchema, type StoredPassage } from '../store/library/passages'
import type { Source } from '../store/runs/sources'

/**
 * What a look-up waits for, where files are still to be indexed: all of them, those that a question names, those that
 * the caller picks, or none.
 */
export type Scope = 'all' | { question: string } | Need | 'none'

interface Found<Item> {
  items: Item[]
  /** How many there are, where `items` are only some of them. */
  total?: number
  /** How many files were left out, as still to be indexed. */
  unread?: number
}

interface DocumentsOptions {
  /** Without them, the documents are all that the thread holds, and its folder and project as they are now. */
  given?: Source[]
  /** Those of `given` that are still to be indexed are waited for, too. */
  readsOn?: boolean
  /** Shows the waiting, in place of the branch. */
  step?: Branch['step']
}

/** The documents that one agent can read: those given to it, and the pages and tool results that it has fetched. */
export class Documents {
  private readonly given: Map<string, Source> | null
  private own: Corpus | undefined
  /** Where the passages start that have been read in order, by document. */
  private readonly read = new Map<string, Set<number>>()
  /** Look-ups that wait at the same time share a step. */
  private readonly waiting: { count: number; stepsShown: number; step?: StepHandle } = { count: 0, stepsShown: 0 }

  constructor(
    private readonly run: RunContext,
    private readonly branch: Branch,
    private readonly options: DocumentsOptions = {},
  ) {
    this.given = options.given ? new Map(options.given.map((source) => [source.source, source])) : null
  }

  /** Has every document that was added, or that `lookUp` has found something in. */
  get corpus(): Corpus {
    return this.given ? (this.own ??= this.run.corpus([...this.given.values()])) : this.run.corpus()
  }

  add(source: Source): void {
    if (!this.given || this.given.get(source.source)?.snapshotId) return
    this.given.set(source.source, source)
    this.own = undefined
  }

  markRead(passages: StoredPassage[]): void {
    for (const { snapshotId, start } of passages)
      this.read.set(snapshotId, (this.read.get(snapshotId) ?? new Set<number>()).add(start))
  }

  /** For the coverage. A page counts once all of it has been read, and a page with no text if the one before it has. */
  extents(): Extent[] {
    const { corpus } = this
    return [...this.read].map(([snapshotId, starts]) => {
      const passages = corpus.passagesOf(snapshotId)
      const byPage = Map.groupBy(passages, ({ page }) => page)
      const isWhole = starts.size === passages.length
      const pages: number[] = []
      for (let page = 1, count = corpus.pageCountOf(snapshotId); page <= count; page++) {
        if (isWhole || (byPage.get(page)?.every(({ start }) => starts.has(start)) ?? pages.at(-1) === page - 1))
          pages.push(page)
      }
      return { snapshotId, pages, isWhole }
    })
  }

  /** `find`, recorded, since the index and the folder change. */
  lookUp<Item extends { snapshotId: string }>(
    kind: string,
    request: unknown,
    item: z.ZodType<Item>,
    scope: Scope,
    find: (corpus: Corpus) => Found<Item> | Promise<Found<Item>>,
  ): Promise<Found<Item>> {
    const schema = z.object({ items: z.array(item), total: z.int().optional(), unread: z.int().optional() })
    return this.branch.record(kind, request, schema, () => this.find(scope, find))
  }

  /**
   * Waits for the files of `scope`, and looks through all that have been read. Of a thread's sources, only those of what
   * is found become the run's own, so a turn's storage does not grow with the library or the thread. A file that a
   * search left out is among the run's sources as unread, until another search has covered it.
   */
  async find<Result extends Found<{ snapshotId: string }>>(
    scope: Scope,
    find: (corpus: Corpus) => Result | Promise<Result>,
  ): Promise<Result> {
    const { run } = this
    const sources = await this.sourcesFor(scope)
    const corpus = sources ? run.corpus(sources.filter(({ snapshotId }) => snapshotId !== null)) : this.corpus
    const found = await find(corpus)
    const ids = new Set(found.items.map(({ snapshotId }) => snapshotId))
    run.library.search.prefer([...ids])
    if (!sources) return found
    const isSearch = scope === 'all' || (scope !== 'none' && 'question' in scope)
    const unread = isSearch ? sources.filter(isUnread).length : 0
    // What the named documents lack may be in the others.
    if (unread > 0 && ids.size === 0 && scope !== 'all') return this.find('all', find)

    const held = run.corpus()
    const holdsFound = new Set(
      corpus.sources.flatMap(({ source, snapshotId }) => (ids.has(snapshotId ?? '') ? source : [])),
    )
    const kept = sources.filter((source) => {
      const before = held.readingOf(source.source)
      return holdsFound.has(source.source) || (isSearch && (before ? isUnread(before) : isUnread(source)))
    })
    run.addSources(kept)
    for (const source of isSearch ? sources : kept) this.add(source)
    return unread > 0 ? { ...found, unread } : found
  }

  /** In all documents, or `within` some. `reranked` is how many of the best the reranker reads. */
  async search(query: string, limit: number, within?: string[], reranked?: number): Promise<Found<StoredPassage>> {
    const scope = within ? 'none' : { question: query }
    const found = await this.lookUp('retrieval', { query, limit, within }, placeSchema, scope, async (corpus) => ({
      items: await findPassages(this.run, corpus, query, limit, within, reranked),
    }))
    const { corpus } = this
    return { ...found, items: found.items.map((place) => corpus.passageAt(place)) }
  }

  /** All that there are by now, read or not. Null where the given ones are all. */
  private async sourcesFor(scope: Scope): Promise<Source[] | null> {
    const { run, given } = this
    if (given && !(this.options.readsOn && given.values().some(isUnread))) return null
    const { documents } = run.input.reach
    let library = documents ? await run.library.sources.indexed(run.input) : []
    if (scope !== 'none' && library.some(isUnread)) library = await this.waitFor(scope)
    const fetched = given ? [] : await run.library.renewed(run.thread.fetched(), run)
    const shown = [...run.corpus().sources, ...(given?.values() ?? [])].filter(({ snapshotId }) => snapshotId !== null)
    // Later ones win: a source that the run has shown stays as it was shown.
    const all = [...fetched, ...library, ...shown].filter(({ via }) => documents || via !== 'dropped')
    const latest = new Map(all.map((source) => [source.source, source]))
    if (!given) return [...latest.values()]
    return [...given.values()].map((source) => (isUnread(source) && latest.get(source.source)) || source)
  }

  private async waitFor(scope: Exclude<Scope, 'none'>): Promise<Source[]> {
    const { run, waiting } = this
    const show: Branch['step'] = this.options.step ?? ((name, label) => this.branch.step(name, label))
    waiting.count += 1
    try {
      return await run.library.sources.read(run.input, {
        signal: run.signal,
        need: scope === 'all' ? undefined : 'question' in scope ? needOf([scope.question]) : scope,
        isScanned: true,
        onProgress: ({ stage, done, total }) => {
          if (stage === 'identifying') return
          waiting.step ??= show(`waiting/${(waiting.stepsShown += 1)}`, 'Waiting for files to be indexed')
          waiting.step.progress(done, total)
        },
      })
    } finally {
      waiting.count -= 1
      if (waiting.count === 0) {
        if (!run.signal.aborted) waiting.step?.done('Waited for files to be indexed')
        waiting.step = undefined
      }
    }
  }
}

/** What search finds, in turn with what the project has cited for the same. To be called within `Documents.lookUp`. */
export async function findPassages(
  run: RunContext,
  corpus: Corpus,
  query: string,
  limit: number,
  within: string[] = corpus.snapshotIds,
  reranked?: number,
): Promise<StoredPassage[]> {
  const found = await run.library.search.find(query, within, limit, run.signal, { reranked })
  const recalled = (await run.recall(query, corpus, within)).map((range) => corpus.passageAt(range))
  return [...new Map(interleave([found, recalled]).map((one) => [keyOf(one), one])).values()].slice(0, limit)
}

/** For a model that is shown what a search found. */
export function describeLeftOut(unread: number): string {
  return `Not searched, as still to be indexed: ${unread} more of the user’s documents. If you need them, name them, or search in words that name no document.`
}
