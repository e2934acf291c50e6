import type { Host } from '../platform/host'
import { citedOutcomeSchema } from './cited/types'
import { createParserPool, type PoolOptions } from './parser-pool'
import { parseOutcomeSchema, type Parser } from './types'
import { VIEW_JOBS } from './viewing/jobs'

/** For reading files. */
export type ParserOptions = Partial<Omit<PoolOptions, 'killsOnAbort'>>

/** The longest single steps, such as OCR of a newspaper page or reading a huge sheet, take a minute on a busy laptop. */
const READING: PoolOptions = { maxChildren: 2, deadlineMs: 5 * 60_000, idleMs: 30_000, killsOnAbort: true }
/** Scrolling past a page aborts its job, which must not cost the open file. */
const VIEWING: PoolOptions = { maxChildren: 1, deadlineMs: 60_000, idleMs: 120_000, killsOnAbort: false }

/** Reads files and shows their pages, in separate children, so that a page never waits for indexing. */
export function createParser(host: Pick<Host, 'fork'>, options: ParserOptions = {}): Parser {
  const readers = createParserPool(host, { ...READING, ...options })
  const viewer = createParserPool(host, VIEWING)
  return {
    parse: (request, signal) => readers.run({ job: 'parse', request }, parseOutcomeSchema, signal),
    parseCited: (request, signal) => readers.run({ job: 'parseCited', request }, citedOutcomeSchema, signal),
    pageSizes: (request, signal) => viewer.run({ job: 'pageSizes', request }, VIEW_JOBS.pageSizes.outcome, signal),
    renderPage: (request, signal) => viewer.run({ job: 'renderPage', request }, VIEW_JOBS.renderPage.outcome, signal),
    locate: (request, signal) => viewer.run({ job: 'locate', request }, VIEW_JOBS.locate.outcome, signal),
    async close() {
      await Promise.all([readers.close(), viewer.close()])
    },
  }
}
