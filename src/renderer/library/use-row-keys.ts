import { type FocusEvent, type KeyboardEvent, type RefObject, useRef, useState } from 'react'
import type { TableVirtuosoHandle } from 'react-virtuoso'
import { rowAfterKey } from '../ui/list-keys'

const MAX_FRAMES_WAITED = 60

interface RowKeys {
  list: RefObject<TableVirtuosoHandle | null>
  activeIndex: number
  onFocus: (event: FocusEvent) => void
  onKeyDown: (event: KeyboardEvent) => void
}

/** Moves the focus through a virtual table's rows, keeping to its column. */
export function useRowKeys(count: number): RowKeys {
  const list = useRef<TableVirtuosoHandle>(null)
  const frame = useRef(0)
  const [lastIndex, setLastIndex] = useState(0)
  const activeIndex = Math.min(lastIndex, count - 1)

  function onFocus({ target }: FocusEvent): void {
    const index = target.closest<HTMLElement>('tr[data-index]')?.dataset['index']
    if (index !== undefined) setLastIndex(Number(index))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { currentTarget: scroller, target, key } = event
    // A menu's keys bubble here through its portal, and its button takes Down for itself.
    if (event.defaultPrevented || !(target instanceof Element) || !scroller.contains(target)) return
    const next = rowAfterKey(key, activeIndex, count)
    if (next === undefined) return
    event.preventDefault()

    const column = target.closest<HTMLElement>('td')?.dataset['column']
    const isEntering = column === undefined && key.startsWith('Arrow')
    const index = isEntering ? activeIndex : next
    const find = (name: string | undefined): HTMLElement | null =>
      scroller.querySelector(`[data-index="${index}"] [data-column="${name}"] :enabled`)

    function focusOnceDrawn(framesLeft: number): void {
      const control = find(column) ?? find('file')
      if (control) control.focus({ preventScroll: true })
      else if (framesLeft > 0) frame.current = requestAnimationFrame(() => focusOnceDrawn(framesLeft - 1))
    }

    setLastIndex(index)
    list.current?.scrollIntoView({ index })
    cancelAnimationFrame(frame.current)
    focusOnceDrawn(MAX_FRAMES_WAITED)
  }

  return { list, activeIndex, onFocus, onKeyDown }
}
