import { useCallback, type ReactElement } from 'react'
import { shorten } from '@shared/format/words'
import type { Citation } from '@shared/report/schema'
import { readableLabel } from '@shared/report/tables'
import { call } from '../../bridge/client'
import { useLoaded } from '../../bridge/hooks'
import styles from '../body/prose.module.css'
import { QuotedRows } from '../body/quotation'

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
    const { opening, columns } = withoutSharedOpening(table.columns)
    return (
      <div className={styles.citedRows}>
        <p dir="auto">{[opening, table.unit, table.caption].filter(Boolean).join(' · ')}</p>
        <QuotedRows table={{ ...table, columns }} />
      </div>
    )
  }
  return quote === '' ? null : <q dir="auto">{shorten(quote, most)}</q>
}

/** Takes off the parts, up to a comma or a tier's end, that open every heading but the first, so as to say them once. */
export function withoutSharedOpening([first = '', ...others]: string[]): { opening: string; columns: string[] } {
  const openings = [...(others[0] ?? '').matchAll(/(?:,| ›) (?:› )?/g)].map((end) =>
    end.input.slice(0, end.index + end[0].length),
  )
  const shared =
    openings.findLast((one) => others.length > 1 && others.every((heading) => heading.startsWith(one))) ?? ''
  return {
    opening: readableLabel(shared.replace(/[,› ]+$/, '')),
    columns: [first, ...others.map((heading) => heading.slice(shared.length))],
  }
}
