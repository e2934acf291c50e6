import { Ellipsis, Pencil, Pin, PinOff, Trash2 } from 'lucide-react'
import { type KeyboardEvent, memo, type MouseEvent, type ReactElement, useDeferredValue, useRef } from 'react'
import { attempt } from '../app/toast-store'
import { call } from '../bridge/client'
import { Button } from '../ui/button'
import { Menu } from '../ui/menu'
import { Highlighted } from './highlighted'
import { relativeTime } from './relative-time'
import { StatusLabel } from './status-label'
import { askToRename, deleteThread, openListed, togglePin } from './thread-actions'
import styles from './thread-row.module.css'
import type { Listed } from './thread-search'

interface ThreadRowProps extends Listed {
  isOpen: boolean
  isTabStop: boolean
  now: number
}

export const ThreadRow = memo(function ThreadRow({
  thread,
  hit,
  isOpen,
  isTabStop,
  now,
}: ThreadRowProps): ReactElement {
  const row = useRef<HTMLDivElement>(null)
  // The menu is unseen until the row is pointed at, and costs more than the rest of it, so it waits for a later frame.
  const hasMenu = useDeferredValue(true, false)
  const tabIndex = isTabStop ? 0 : -1
  const rename = (): void => askToRename(thread)
  const commands = [
    {
      label: thread.isPinned ? 'Unpin' : 'Pin',
      icon: thread.isPinned ? PinOff : Pin,
      run: () => attempt(() => togglePin(thread)),
    },
    { label: 'Rename', icon: Pencil, run: rename },
    { label: 'Delete', icon: Trash2, run: remove },
  ]

  function remove(): void {
    const item = row.current?.parentElement
    const neighbour = item?.nextElementSibling ?? item?.previousElementSibling
    neighbour?.querySelector('button')?.focus()
    attempt(() => deleteThread(thread))
  }

  function showMenu(event: MouseEvent): void {
    event.preventDefault()
    attempt(async () => {
      const chosen = await call('showContextMenu', { items: commands.map(({ label }) => ({ id: label, label })) })
      commands.find(({ label }) => label === chosen)?.run()
    })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const run = { F2: rename, Delete: remove }[event.metaKey && event.key === 'Backspace' ? 'Delete' : event.key]
    // A key held down must not work its way through the list.
    if (!run || event.repeat) return
    event.preventDefault()
    run()
  }

  return (
    <div ref={row} className={styles.row}>
      <button
        type="button"
        className={styles.open}
        tabIndex={tabIndex}
        aria-current={isOpen}
        data-pane-entry={isTabStop || undefined}
        onClick={() => openListed({ thread, hit })}
        onContextMenu={showMenu}
        onKeyDown={onKeyDown}
      >
        <span className={styles.title} title={thread.title} dir="auto">
          {thread.title}
        </span>
        {hit && <Highlighted snippet={hit.snippet} />}
        <span className={styles.facts}>
          <StatusLabel {...thread} />
          <time dateTime={thread.updatedAt}>{relativeTime(thread.updatedAt, now)}</time>
        </span>
      </button>
      <div className={styles.more}>
        {hasMenu && (
          <Menu groups={[commands]}>
            <Button variant="quiet" icon={Ellipsis} tabIndex={tabIndex} aria-label={`Actions for ${thread.title}`} />
          </Menu>
        )}
      </div>
    </div>
  )
})
