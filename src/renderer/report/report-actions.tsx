import { Check, Copy, Download } from 'lucide-react'
import { type ReactElement, useEffect, useState } from 'react'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './report-view.module.css'

const CONFIRMATION_MS = 2_500

export function ReportActions({ runId }: { runId: string }): ReactElement {
  const { attempt, error } = useAction()
  const [done, setDone] = useState<'copied' | 'saved' | null>(null)

  useEffect(() => {
    if (done === null) return undefined
    const timer = setTimeout(() => setDone(null), CONFIRMATION_MS)
    return () => clearTimeout(timer)
  }, [done])

  async function copy(): Promise<void> {
    await call('copyReport', { runId })
    setDone('copied')
  }

  async function save(): Promise<void> {
    if ((await call('saveReport', { runId, format: 'md' })) !== null) setDone('saved')
  }

  return (
    <>
      <div className={styles.actions} aria-live="polite">
        <Button variant="quiet" icon={done === 'copied' ? Check : Copy} onClick={() => attempt(copy)}>
          {done === 'copied' ? 'Copied' : 'Copy'}
        </Button>
        <Button variant="quiet" icon={done === 'saved' ? Check : Download} onClick={() => attempt(save)}>
          {done === 'saved' ? 'Saved as Markdown' : 'Save as Markdown'}
        </Button>
      </div>
      <ErrorNotice message={error} />
    </>
  )
}
