import type { Handlers, Output } from '@shared/contract/ipc'
import type { PageRange, TextRange } from '@shared/document/snapshot'
import { UserError } from '@shared/errors'
import type { ParseFailure } from '../documents/types'
import type { PageViewer, ViewOutcome } from '../documents/viewing/jobs'
import type { Database } from '../store/database'
import type { Blobs } from '../store/library/blobs'
import { neighbourhoodOf, passageAt } from '../store/library/passages'
import { blobOf, findScan, findSnapshot } from '../store/library/snapshots'
import { recoverCopy } from './files/originals'

const GONE = 'The saved copy of this source is gone. It was forgotten, or its thread was deleted.'
const LOST =
  'The saved file is missing from the data folder, and its original has changed or gone. Restore a backup, or read its saved text.'

interface Opened {
  snapshotId: string
  password: string | null
}

export type PageCall = 'getSnapshot' | 'getPageSizes' | 'renderPage' | 'locateQuote'

/** A saved source as text, or as the pages that its bytes show. The window never parses a PDF itself. */
export function pageHandlers(db: Database, blobs: Blobs, viewer: PageViewer): Handlers<PageCall> {
  async function fileOf({ snapshotId, password }: Opened): Promise<{ path: string; password: string | null }> {
    const path = await recoverCopy(db, blobs, present(blobOf(db, snapshotId)))
    if (path === null) throw new UserError(LOST)
    return { path, password }
  }

  function locator(opened: Opened): (page: number, range: TextRange) => Promise<Success<ViewOutcome<'locate'>>> {
    const { text, pages } = present(findSnapshot(db, opened.snapshotId))
    return async (page, range) => {
      const { start, end } = pages[page - 1] ?? { start: 0, end: text.length }
      const within = { start: Math.max(0, range.start - start), end: Math.min(range.end, end) - start }
      const scan = findScan(db, opened.snapshotId, page) ?? null
      return succeeded(
        await viewer.locate({ ...(await fileOf(opened)), ...within, page, scan, pageText: text.slice(start, end) }),
      )
    }
  }

  return {
    getSnapshot: ({ snapshotId }) => present(findSnapshot(db, snapshotId)),

    async getPageSizes(opened) {
      const outcome = await viewer.pageSizes(await fileOf(opened))
      return !outcome.ok && outcome.cause === 'password' ? null : succeeded(outcome).sizes
    },

    async renderPage({ page, width, ...opened }) {
      const noQuote = { pageText: '', start: 0, end: 0, scan: findScan(db, opened.snapshotId, page) ?? null }
      const file = await fileOf(opened)
      // Asked for together, so that another page's picture does not come between them.
      const [picture, text] = await Promise.all([
        viewer.renderPage({ ...file, page, width }),
        viewer.locate({ ...file, ...noQuote, page }),
      ])
      const { image, mime } = succeeded(picture)
      return { image, mime, words: succeeded(text).words }
    },

    locateQuote({ start, end, ...opened }) {
      const locate = locator(opened)
      const passage = passageAt(db, { snapshotId: opened.snapshotId, start })
      const parts = [
        { part: 'quote' as const, page: passage.page ?? 1, start, end },
        ...continuationsOf({ start, end }, passage, neighbourhoodOf(db, passage)).map((range) => ({
          ...range,
          part: 'continuation' as const,
        })),
      ]
      return Promise.all(
        parts.map(async ({ part, page, ...range }): Promise<Output<'locateQuote'>[number]> => {
          return { part, page, boxes: (await locate(page, range)).boxes }
        }),
      )
    },
  }
}

type Success<Outcome> = Exclude<Outcome, ParseFailure>

function succeeded<Outcome extends { ok: true }>(outcome: Outcome | ParseFailure): Outcome {
  if (outcome.ok) return outcome
  throw new UserError(outcome.reason)
}

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new UserError(GONE)
  return value
}

const SENTENCE_END = /[.!?:。！？؟][”’"')\]»\s⁰¹²³⁴-⁹]*$/u

interface Stretch extends TextRange {
  page: number | null
  kind: string
  context: string | null
  sentences: TextRange[]
  text: string
}

/**
 * A passage ends with its page, and may do so in the middle of a sentence. These are the parts of the quote's first
 * and last sentences that stand on the pages beside it.
 */
function continuationsOf(quote: TextRange, passage: Stretch, neighbours: Stretch[]): PageRange[] {
  return neighbours.flatMap((other) => {
    const isBefore = other.start < passage.start
    const touches = isBefore ? quote.start === passage.start : quote.end === passage.end
    const isSameFlow = other.kind === 'prose' && passage.kind === 'prose' && other.context === passage.context
    const rest = other.sentences.at(isBefore ? -1 : 0)
    const isBroken = !SENTENCE_END.test((isBefore ? other : passage).text)
    if (other.page === null || other.page === passage.page || !rest) return []
    return touches && isSameFlow && isBroken ? { page: other.page, start: rest.start, end: rest.end } : []
  })
}
