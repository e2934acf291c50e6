import { Play } from 'lucide-react'
import type { ReactElement } from 'react'
import { KINDS } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { openSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { ErrorNotice, Notice } from '../ui/notice'
import styles from './run.module.css'

interface StoppedNoticeProps {
  runId: string
  view: RunView
  /** False once a later question has taken the thread on. */
  resumable: boolean
}

export function StoppedNotice({ runId, view, resumable }: StoppedNoticeProps): ReactElement {
  const { attempt, error } = useAction()
  const resume = (quotesOnly: boolean): void => attempt(() => call('resume', { runId, answer: null, quotesOnly }))

  return (
    <>
      <Notice tone={view.status === 'cancelled' ? 'info' : 'warning'}>
        <div className={styles.stopped}>
          <strong>{headlineOf(view)}</strong>
          {view.problem && <Reasons message={view.problem.message} />}
          {resumable && (
            <>
              <p>
                The work so far is saved, and resuming does not repeat it.
                {KINDS[view.task.kind].takesSteering && ' To change its course, send a message below.'}
              </p>
              <div className={styles.choices}>
                <Button variant="primary" icon={Play} onClick={() => resume(false)}>
                  Resume
                </Button>
                {view.problem?.cause === 'model' && (
                  <>
                    <Button onClick={openSettings}>Open Settings</Button>
                    <Button onClick={() => resume(true)}>Finish with Quotes only</Button>
                  </>
                )}
              </div>
            </>
          )}
        </div>
      </Notice>
      <ErrorNotice message={error} />
    </>
  )
}

/** Where several models failed, each has a line. */
function Reasons({ message }: { message: string }): ReactElement {
  const lines = message.split('\n').filter((line) => line.trim() !== '')
  if (lines.length < 2) return <p>{message}</p>
  return (
    <ul className={styles.reasons} aria-label="Reasons">
      {lines.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  )
}

function headlineOf({ status, problem, task }: RunView): string {
  const work = KINDS[task.kind].noun
  if (status === 'cancelled') return `You stopped this ${work}`
  if (problem?.cause === 'model') return 'Paused: no model could be used'
  return status === 'interrupted' ? `This ${work} was interrupted` : `This ${work} could not go on`
}
