import { useCallback, type ReactElement } from 'react'
import { shorten } from '@shared/format/words'
import type { Citation } from '@shared/report/schema'
import { call } from '../../bridge/client'
import { useLoaded } from '../../bridge/hooks'
import styles from '../body/prose.module.css'
import { captionOf, QuotedRows } from '../body/quotation'

const MOST_ROWS = 6

interface CitedWordsProps {
  citation: Pick<Citation, 'snapshotId' | 'start' | 'end' | 'quote' | 'query'>
  /** In characters. */
  most?: number
}

/** A citation's quote, or its SQL. A picture with no caption has neither. */
export function CitedWords({ citation, most = Infinity }: CitedWordsProps): ReactElement | null {
  const { snapshotId, start, end, quote, query } = citation
  const mayBeRows = !query && quote.includes(' | ')
  const loaded = useLoaded(
    useCallback(
      async () => ({ quote, table: mayBeRows ? await call('getQuotedRows', { snapshotId, start, end }) : null }),
      [mayBeRows, quote, snapshotId, start, end],
    ),
  )
  if (query) return <code>{shorten(query.sql, most)}</code>

  // Without its headings, a row does not say which figure is of which year.
  const table = loaded.state === 'ready' && loaded.value.quote === quote ? loaded.value.table : null
  if (table && table.rows.length <= MOST_ROWS) {
    return (
      <div className={styles.citedRows}>
        <p dir="auto">{captionOf(table)}</p>
        <QuotedRows table={table} />
      </div>
    )
  }
  return quote === '' ? null : <q dir="auto">{shorten(quote, most)}</q>
}
