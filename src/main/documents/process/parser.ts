import type { z } from 'zod'
import { messageOf } from '@shared/errors'
import type { Host } from '../../platform/host'
import { citedOutcomeSchema, type CitedOutcome } from '../cited/types'
import { QUERY_SECONDS } from '../limits'
import { failure } from '../reader'
import {
  parseOutcomeSchema,
  queryOutcomeSchema,
  type ParseFailure,
  type ParseOutcome,
  type ParseRequest,
  type QueryOutcome,
  type QueryRequest,
} from '../types'
import { VIEW_JOBS, type PageViewer } from '../viewing/jobs'
import { zoteroOutcomeSchema, type ZoteroOutcome, type ZoteroRequest } from '../zotero/types'
import { adoptParserChild, type Order, type ParserChild } from './parser-child'

/** For reading files. */
export type ParserOptions = Partial<Omit<PoolOptions, 'killsOnAbort'>>

/** The longest single steps, such as OCR of a newspaper page or reading a huge sheet, take a minute on a busy laptop. */
const READING: PoolOptions = { maxChildren: 2, deadlineMs: 5 * 60_000, idleMs: 30_000, killsOnAbort: true }
/** Scrolling past a page aborts its job, which must not cost the open file. */
const VIEWING: PoolOptions = { maxChildren: 1, deadlineMs: 60_000, idleMs: 120_000, killsOnAbort: false }
const QUERYING: PoolOptions = { ...READING, deadlineMs: QUERY_SECONDS * 1000 }

/** Reads files and shows their pages, in separate children, so that a page never waits for indexing. */
export function createParser(host: Pick<Host, 'fork'>, options: ParserOptions = {}): Parser {
  const readers = createParserPool(host, { ...READING, ...options })
  const viewer = createParserPool(host, VIEWING)
  const queries = createParserPool(host, QUERYING)
  const zotero = createParserPool(host, READING)
  return {
    parse(request, signal) {
      // A run is waiting for these, and they are quick.
      const isUrgent = request.firstPages !== undefined || request.isFetched
      return readers.run({ job: 'parse', request }, parseOutcomeSchema, signal, isUrgent)
    },
    parseCited: (request, signal) => readers.run({ job: 'parseCited', request }, citedOutcomeSchema, signal),
    query: (request, signal) => queries.run({ job: 'query', request }, queryOutcomeSchema, signal),
    readZotero: (request, signal) => zotero.run({ job: 'readZotero', request }, zoteroOutcomeSchema, signal),
    pageSizes: (request, signal) => viewer.run({ job: 'pageSizes', request }, VIEW_JOBS.pageSizes.outcome, signal),
    renderPage: (request, signal) => viewer.run({ job: 'renderPage', request }, VIEW_JOBS.renderPage.outcome, signal),
    locate: (request, signal) => viewer.run({ job: 'locate', request }, VIEW_JOBS.locate.outcome, signal),
    stopIdle: () => readers.stopIdle(),
    async close() {
      await Promise.all([readers.close(), viewer.close(), queries.close(), zotero.close()])
    },
  }
}

interface PoolOptions {
  maxChildren: number
  /** How long a child may work on a job without reporting progress. */
  deadlineMs: number
  /** How long a child waits for another job before it ends. */
  idleMs: number
  /** Whether to kill the child of a job that is aborted, rather than let it finish. */
  killsOnAbort: boolean
}

interface ParserPool {
  /** Rejects only when `signal` aborts. An urgent job starts before the others that are waiting. */
  run<Outcome>(
    order: Order,
    schema: z.ZodType<Outcome>,
    signal?: AbortSignal,
    isUrgent?: boolean,
  ): Promise<Outcome | ParseFailure>
  stopIdle(): Promise<void>
  close(): Promise<void>
}

interface Job {
  isUrgent: boolean
  /** Never rejects. */
  giveTo(child: ParserChild): Promise<void>
  fail(failure: ParseFailure): void
  child?: ParserChild
}

/** Runs jobs in child processes that start when needed, so that a crash or a hang costs one job. */
function createParserPool(host: Pick<Host, 'fork'>, options: PoolOptions): ParserPool {
  const { maxChildren, deadlineMs, idleMs, killsOnAbort } = options
  const closed = failure('crashed', 'Footnote closed before the file was read. Try again.')
  const waiting = new Set<Job>()
  const running = new Set<Job>()
  const idle = new Map<ParserChild, NodeJS.Timeout>()
  let isClosed = false

  function takeChild(): ParserChild {
    for (const [child, timer] of idle) {
      clearTimeout(timer)
      idle.delete(child)
      if (child.isAlive()) return child
    }
    return adoptParserChild(host.fork('parser'))
  }

  function rest(child: ParserChild): void {
    const timer = setTimeout(() => {
      idle.delete(child)
      void child.stop()
    }, idleMs)
    idle.set(child, timer.unref())
  }

  async function start(job: Job): Promise<void> {
    try {
      job.child = takeChild()
      await job.giveTo(job.child)
      if (job.child.isAlive()) rest(job.child)
    } catch (error) {
      job.fail(failure('crashed', `The reader could not be started (${messageOf(error)}). Try again.`))
    }
  }

  function advance(): void {
    while (running.size < maxChildren) {
      const job = waiting.values().find(({ isUrgent }) => isUrgent) ?? waiting.values().next().value
      if (!job) return
      waiting.delete(job)
      running.add(job)
      void start(job).then(() => {
        running.delete(job)
        advance()
      })
    }
  }

  async function stopIdle(): Promise<void> {
    const children = [...idle.keys()]
    for (const timer of idle.values()) clearTimeout(timer)
    idle.clear()
    await Promise.all(children.map((child) => child.stop()))
  }

  return {
    stopIdle,

    async run<Outcome>(order: Order, schema: z.ZodType<Outcome>, signal?: AbortSignal, isUrgent = false) {
      signal?.throwIfAborted()
      if (isClosed) return closed
      const { promise, resolve, reject } = Promise.withResolvers<Outcome | ParseFailure>()
      const job: Job = {
        isUrgent,
        async giveTo(child) {
          const outcome = await child.run(order, schema, deadlineMs)
          if (!child.wasKilled() || isClosed || signal?.aborted) return resolve(outcome)
          // That may have been no fault of the file's, so it gets one more try.
          job.child = takeChild()
          resolve(await job.child.run(order, schema, deadlineMs))
        },
        fail: resolve,
      }
      const abort = (): void => {
        reject(signal?.reason)
        waiting.delete(job)
        if (killsOnAbort && running.has(job)) void job.child?.stop()
      }
      signal?.addEventListener('abort', abort)
      waiting.add(job)
      advance()
      return promise.finally(() => signal?.removeEventListener('abort', abort))
    },

    async close() {
      isClosed = true
      for (const job of [...waiting, ...running]) job.fail(closed)
      waiting.clear()
      await Promise.all([stopIdle(), ...[...running].flatMap(({ child }) => child?.stop() ?? [])])
    },
  }
}

export interface Parser extends PageViewer {
  /** Rejects only when `signal` aborts: any trouble with the file is an outcome. */
  parse(request: ParseRequest, signal?: AbortSignal): Promise<ParseOutcome>
  /** Reads a text for its claims and citations, and not as a source. */
  parseCited(request: ParseRequest, signal?: AbortSignal): Promise<CitedOutcome>
  /** Runs one read-only SQL statement over the tables given. */
  query(request: QueryRequest, signal?: AbortSignal): Promise<QueryOutcome>
  /** Reads a copy of Zotero's database. */
  readZotero(request: ZoteroRequest, signal?: AbortSignal): Promise<ZoteroOutcome>
  /** Ends the readers that have no job now, and not after the usual wait. */
  stopIdle(): Promise<void>
  close(): Promise<void>
}
