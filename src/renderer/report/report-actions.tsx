import { Check, Copy } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import type { RunView } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { RefreshButton } from '../refresh/refresh-button'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { ExportButtons } from './export-buttons'
import { useExportChoice } from './export-store'
import styles from './report-view.module.css'

const CONFIRMATION_MS = 2_500

/** An answer, which cannot be refreshed, gives no `view`. */
export function ReportActions({ runId, view }: { runId: string; view?: RunView }): ReactElement {
  const { attempt, error } = useAction()
  const [isCopied, setIsCopied] = useState(false)

  useEffect(() => {
    if (!isCopied) return undefined
    const timer = setTimeout(() => setIsCopied(false), CONFIRMATION_MS)
    return () => clearTimeout(timer)
  }, [isCopied])

  async function copy(): Promise<void> {
    await call('copyReport', { runId, options: useExportChoice.getState().options })
    setIsCopied(true)
  }

  return (
    <>
      <div className={styles.actions} aria-live="polite">
        <ExportButtons runId={runId} attempt={attempt}>
          {view && <RefreshButton runId={runId} view={view} attempt={attempt} />}
          <Button variant="quiet" icon={isCopied ? Check : Copy} onClick={() => attempt(copy)}>
            {isCopied ? 'Copied' : 'Copy'}
          </Button>
        </ExportButtons>
      </div>
      <ErrorNotice message={error} />
    </>
  )
}
