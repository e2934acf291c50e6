import { ArrowDown, ArrowUp, Ellipsis } from 'lucide-react'
import {
  memo,
  useRef,
  useState,
  type ComponentProps,
  type FocusEvent,
  type KeyboardEvent,
  type ReactElement,
  type RefObject,
} from 'react'
import { TableVirtuoso, type ItemProps, type TableVirtuosoHandle } from 'react-virtuoso'
import type { LibraryFile } from '@shared/contract/library'
import { countOf } from '@shared/format/words'
import { unlessInTitle } from '@shared/report/reading'
import { parseName, shortNames } from '@shared/format/names'
import { useIsShown } from '../../source/source-store'
import { Button, LinkButton } from '../../ui/button'
import { rowAfterKey } from '../../ui/keys'
import { Menu } from '../../ui/menu'
import { formatOf, isPickable, STATE_LOOKS, titleOf, type Order } from './arrange'
import type { FileCommands } from './file-commands'
import styles from './file-table.module.css'
import type { Picking } from './picking'

interface FileCellsProps {
  file: LibraryFile
  /** Only one row's controls are stops for Tab. The arrow keys reach the others. */
  isActive: boolean
  picking: Picking
  commands: FileCommands
}

/** Memoised, since the list draws its rows again at every step of a scroll. */
const FileCells = memo(function FileCells({ file, isActive, picking, commands }: FileCellsProps): ReactElement {
  const { name, state, reason, authors, published, pageCount, citationKey, tags = [] } = file
  const citing = commands.countCiting(file)
  const { icon: Icon, words } = STATE_LOOKS[state]
  const title = titleOf(file)
  const offer = offerFor(file)
  const tabIndex = isActive ? 0 : -1
  const covers = [file.kind, file.period].map((words) => unlessInTitle(words, title))
  const aside = [...covers, title !== name && name, citationKey && `@${citationKey}`].filter(Boolean).join(' · ')
  return (
    <>
      <td data-column="pick">
        <input
          type="checkbox"
          tabIndex={tabIndex}
          aria-label={`Pick ${name}`}
          checked={picking.has(file)}
          disabled={!isPickable(file)}
          onChange={({ nativeEvent }) =>
            picking.toggle(file, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
          }
        />
      </td>
      <td data-column="file">
        <button
          type="button"
          className={styles.open}
          tabIndex={tabIndex}
          aria-disabled={state !== 'read' && state !== 'locked'}
          onClick={() => commands.open(file)}
        >
          <bdi title={title}>{title}</bdi>
          {aside !== '' && <small title={aside}>{aside}</small>}
        </button>
        {(tags.length > 0 || citing > 0) && (
          <p className={styles.marks}>
            {tags.map((tag) => (
              <bdi key={tag}>{tag}</bdi>
            ))}
            {citing > 0 && (
              <LinkButton tabIndex={-1} onClick={() => commands.showCiting(file)}>
                Cited in {countOf(citing, 'thread')}
              </LinkButton>
            )}
          </p>
        )}
        {reason !== null && (
          <p className={styles.reason}>
            <span title={reason}>{reason}</span>{' '}
            {state === 'locked' && (
              <LinkButton tabIndex={-1} onClick={() => commands.open(file)}>
                Unlock…
              </LinkButton>
            )}
            {offer && (
              <LinkButton tabIndex={-1} onClick={() => commands.chooseReading(file)}>
                {offer}
              </LinkButton>
            )}
          </p>
        )}
      </td>
      <td data-column="authors" title={authors.join('; ')}>
        {shortNames(authors.map(parseName))}
      </td>
      <td data-column="year">{published?.slice(0, 4)}</td>
      <td data-column="format">{formatOf(file)}</td>
      <td data-column="pages">{pageCount > 0 && pageCount.toLocaleString('en-US')}</td>
      <td data-column="state">
        <span className={styles.state} data-state={state}>
          <Icon />
          {words}
        </span>
      </td>
      <td data-column="menu">
        <Menu groups={commands.menuOf(file)} align="end">
          <Button variant="quiet" icon={Ellipsis} tabIndex={tabIndex} aria-label={`Actions for ${name}`} />
        </Menu>
      </td>
    </>
  )
})

/** The words of the link from a file's warning to its reading options. */
function offerFor({ hidden, usesOcr, encoding }: LibraryFile): string | null {
  const [first = null, second] = [
    hidden.some(({ isIncluded }) => !isIncluded) ? 'Include…' : [],
    usesOcr ? 'Language…' : [],
    encoding === null ? [] : 'Encoding…',
  ].flat()
  return second ? 'Reading options…' : first
}

const COLUMNS = { authors: 'Authors', year: 'Year', format: 'Format', pages: 'Pages', state: 'State' } as const

interface FileTableProps {
  files: LibraryFile[]
  order: Order
  onOrder: (order: Order) => void
  picking: Picking
  commands: FileCommands
}

export function FileTable({ files, order, onOrder, picking, commands }: FileTableProps): ReactElement {
  const { list, activeIndex, onFocus, onKeyDown } = useRowKeys(files.length)
  const pickable = files.filter(isPickable)
  const pickedCount = pickable.filter(picking.has).length
  const isAllPicked = pickedCount > 0 && pickedCount === pickable.length
  const direction = order.isDescending ? 'descending' : 'ascending'

  const sorter = (by: Order['by'], label: string): ReactElement => (
    <button type="button" onClick={() => onOrder({ by, isDescending: order.by === by && !order.isDescending })}>
      {label}
      {order.by === by && (order.isDescending ? <ArrowDown /> : <ArrowUp />)}
    </button>
  )
  const header = (): ReactElement => (
    <tr aria-rowindex={1}>
      <th data-column="pick">
        <input
          ref={(box) => {
            if (box) box.indeterminate = pickedCount > 0 && !isAllPicked
          }}
          type="checkbox"
          aria-label="Pick all the files listed"
          checked={isAllPicked}
          disabled={pickable.length === 0}
          onChange={() => picking.set(files, !isAllPicked)}
        />
      </th>
      <th data-column="file" aria-sort={order.by === 'title' || order.by === 'name' ? direction : undefined}>
        {sorter('title', 'Title')}
        {sorter('name', 'File name')}
      </th>
      {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((by) => (
        <th key={by} data-column={by} aria-sort={order.by === by ? direction : undefined}>
          {sorter(by, COLUMNS[by])}
        </th>
      ))}
      <th data-column="menu" aria-label="Actions" />
    </tr>
  )

  return (
    <TableVirtuoso
      ref={list}
      className={styles.scroller}
      data={files}
      context={files.length}
      components={PARTS}
      computeItemKey={(_index, file) => file.path}
      increaseViewportBy={300}
      fixedHeaderContent={header}
      itemContent={(index, file) => (
        <FileCells file={file} isActive={index === activeIndex} picking={picking} commands={commands} />
      )}
      onFocus={onFocus}
      onKeyDown={onKeyDown}
    />
  )
}

function Table({ context: count, ...props }: ComponentProps<'table'> & { context: number }): ReactElement {
  return <table {...props} className={styles.table} aria-label="Files" aria-rowcount={count + 1} />
}

function Row({ item, context: _count, ...props }: ItemProps<LibraryFile> & { context: number }): ReactElement {
  const isShown = useIsShown(item.path, 0)
  return <tr {...props} aria-rowindex={props['data-index'] + 2} aria-current={isShown} data-state={item.state} />
}

const PARTS = { Table, TableRow: Row }

const MAX_FRAMES_WAITED = 60

interface RowKeys {
  list: RefObject<TableVirtuosoHandle | null>
  activeIndex: number
  onFocus: (event: FocusEvent) => void
  onKeyDown: (event: KeyboardEvent) => void
}

/** Moves the focus through a virtual table's rows, keeping to its column. */
function useRowKeys(count: number): RowKeys {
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
