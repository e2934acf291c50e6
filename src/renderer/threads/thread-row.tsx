import { Ellipsis, Pencil, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ThreadSummary } from '@shared/threads'
import { Button } from '../ui/button'
import { Menu } from '../ui/menu'
import { relativeTime } from './relative-time'
import { StatusLabel } from './status-label'
import styles from './thread-row.module.css'
import { openThread } from './threads-store'

export type ThreadCommand = 'rename' | 'delete'

interface ThreadRowProps {
  thread: ThreadSummary
  open: boolean
  now: number
  onCommand: (command: ThreadCommand) => void
}

export function ThreadRow({ thread, open, now, onCommand }: ThreadRowProps): ReactElement {
  const commands = [
    { label: 'Rename', icon: Pencil, run: () => onCommand('rename') },
    { label: 'Delete', icon: Trash2, run: () => onCommand('delete') },
  ]
  return (
    <div className={styles.row}>
      <button type="button" className={styles.open} aria-current={open} onClick={() => openThread(thread.threadId)}>
        <span className={styles.title} title={thread.title}>
          {thread.title}
        </span>
        <span className={styles.facts}>
          <StatusLabel status={thread.status} />
          <time dateTime={thread.updatedAt}>{relativeTime(thread.updatedAt, now)}</time>
        </span>
      </button>
      <div className={styles.more}>
        <Menu groups={[commands]}>
          <Button variant="quiet" icon={Ellipsis} aria-label={`Actions for ${thread.title}`} />
        </Menu>
      </div>
    </div>
  )
}
