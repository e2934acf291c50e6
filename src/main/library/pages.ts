import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import type { QuotedTable } from '@shared/report/schema'
import type { ParseFailure } from '../documents/types'
import type { Database } from '../store/database'
import { annotationsOf } from '../store/library/annotations'
import { findPassage } from '../store/library/passages'
import { blobOf, findScan, findSnapshot } from '../store/library/snapshots'
import { quotedTableOf, type SourceRange } from '../text/evidence'
import { recoverCopy } from './files/originals'
import type { Library } from './library'

const GONE = 'The saved copy of this source is gone. It was forgotten, or its thread was deleted.'
const LOST =
  'The saved file is missing from the data folder, and its original has changed or gone. Restore a backup, or read its saved text.'

interface Opened {
  snapshotId: string
  password: string | null
}

export type PageCall =
  'getSnapshot' | 'getQuotedRows' | 'listAnnotations' | 'getPageSizes' | 'renderPage' | 'locateQuote'

/** A saved source as text, or as the pages that its bytes show. The window never parses a PDF itself. */
export function pageHandlers(db: Database, { blobs, parser: viewer, search }: Library): Handlers<PageCall> {
  async function fileOf({ snapshotId, password }: Opened): Promise<{ path: string; password: string | null }> {
    const path = await recoverCopy(db, blobs, present(blobOf(db, snapshotId)))
    if (path === null) throw new UserError(LOST)
    return { path, password }
  }

  return {
    getSnapshot({ snapshotId }) {
      search.prefer([snapshotId])
      return present(findSnapshot(db, snapshotId))
    },

    getQuotedRows: (range) => quotedRowsAt(db, range),

    listAnnotations: ({ snapshotId }) => annotationsOf(db, snapshotId),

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

    async locateQuote({ start, end, ...opened }) {
      const { text, pages } = present(findSnapshot(db, opened.snapshotId))
      const file = await fileOf(opened)
      return Promise.all(
        pages
          .filter((range) => Math.max(start, range.start) < Math.min(end, range.end))
          .map(async ({ page, ...range }) => {
            const within = { start: Math.max(0, start - range.start), end: Math.min(end, range.end) - range.start }
            const scan = findScan(db, opened.snapshotId, page) ?? null
            const pageText = text.slice(range.start, range.end)
            return { page, boxes: succeeded(await viewer.locate({ ...file, ...within, page, scan, pageText })).boxes }
          }),
      )
    },
  }
}

function succeeded<Outcome extends { ok: true }>(outcome: Outcome | ParseFailure): Outcome {
  if (outcome.ok) return outcome
  throw new UserError(outcome.reason)
}

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new UserError(GONE)
  return value
}

export function quotedRowsAt(db: Database, range: SourceRange): QuotedTable | null {
  const passage = findPassage(db, range)
  const table = passage && range.end <= passage.end ? quotedTableOf(passage, range) : undefined
  return table && table.columns.length > 1 && table.rows.length > 0 ? table : null
}
