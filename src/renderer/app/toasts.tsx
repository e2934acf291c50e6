import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeShortcut } from '../commands/shortcuts'
import { undoDelete } from '../threads/thread-actions'
import { useThreads } from '../threads/threads-store'
import { Button } from '../ui/button'
import { attempt, dismissProblem, useProblem } from './toast-store'
import styles from './toasts.module.css'

const MOST_SHOWN = 3

export function Toasts(): ReactElement {
  const deleted = useThreads((state) => state.deleted)
  const { message } = useProblem()
  return (
    <section className={styles.toasts} aria-label="Notices" aria-live="polite">
      {deleted.slice(-MOST_SHOWN).map((deletion) => (
        <div key={deletion.thread.threadId}>
          <p>
            Deleted <bdi>{deletion.thread.title}</bdi>
          </p>
          <Button variant="quiet" onClick={() => attempt(() => undoDelete(deletion))}>
            Undo
            {deletion === deleted.at(-1) && <kbd aria-hidden>{describeShortcut('CmdOrCtrl+Z')}</kbd>}
          </Button>
        </div>
      ))}
      {message !== null && (
        <div>
          <p role="alert">{message}</p>
          <Button variant="quiet" icon={X} aria-label="Dismiss" onClick={dismissProblem} />
        </div>
      )}
    </section>
  )
}
