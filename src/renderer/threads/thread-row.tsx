import { Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { type ReactElement, useRef } from 'react'
import type { ThreadSummary } from '@shared/threads'
import { Button } from '../ui/button'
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
  const chosen = useRef<ThreadCommand | null>(null)

  // Run once the menu has given the focus back, so that a dialog returns it to the same button.
  function runChosen(): void {
    const command = chosen.current
    chosen.current = null
    if (command !== null) queueMicrotask(() => onCommand(command))
  }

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
        <DropdownMenu.Root>
          <DropdownMenu.Trigger asChild>
            <Button variant="quiet" icon={Ellipsis} aria-label={`Actions for ${thread.title}`} />
          </DropdownMenu.Trigger>
          <DropdownMenu.Portal>
            <DropdownMenu.Content className={styles.menu} align="start" sideOffset={4} onCloseAutoFocus={runChosen}>
              <DropdownMenu.Item onSelect={() => (chosen.current = 'rename')}>
                <Pencil />
                Rename
              </DropdownMenu.Item>
              <DropdownMenu.Item onSelect={() => (chosen.current = 'delete')}>
                <Trash2 />
                Delete
              </DropdownMenu.Item>
            </DropdownMenu.Content>
          </DropdownMenu.Portal>
        </DropdownMenu.Root>
      </div>
    </div>
  )
}
