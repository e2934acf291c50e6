import { closeHistory } from '@tiptap/pm/history'
import type { Node } from '@tiptap/pm/model'
import { ChartColumn, ChevronDown } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { Chart } from '@shared/report/schema'
import { Button } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { ChartDialog } from '../chart/chart-dialog'
import { addRowAbove, deleteColumn, deleteUnit, isInHeader, move, moveColumn } from './commands'
import { axisOf, writtenOf } from './convert'
import styles from './editor.module.css'
import { itemsOn } from './menu-items'
import { useEditorState, useSession } from './session'

interface TableHeadProps {
  /** `writtenOf` gives its block. Its `held` attribute has the block's fields other than the header and the rows. */
  node: Node
  position: () => number | undefined
}

/** What stands above a table: its tools, while the cursor is in it. */
export function TableHead({ node, position }: TableHeadProps): ReactElement | null {
  const { editor } = useSession()
  const [isCharting, setIsCharting] = useState(false)
  const place = useEditorState(({ state }) => {
    const { $from } = state.selection
    if ($from.depth < 2 || $from.node(1).type.name !== 'table' || $from.before(1) !== position()) return null
    return isInHeader(state) ? 'header' : 'body'
  })
  if (place === null) return null

  function setChart(chart: Chart | null): void {
    const at = position()
    if (at === undefined) return
    const transaction = closeHistory(editor.state.tr).setNodeAttribute(at, 'held', { ...node.attrs['held'], chart })
    node
      .child(0)
      .forEach((_, offset, column) => transaction.setNodeAttribute(at + 2 + offset, 'axis', axisOf(chart, column)))
    editor.view.dispatch(transaction)
  }

  const block = writtenOf(node)?.block
  const item = itemsOn(editor)
  const isInBody = place === 'body'
  const rows = [
    isInBody && item('Add a row above', addRowAbove),
    item('Add a row below', ({ commands }) => commands.addRowAfter()),
    isInBody && item('Move the row up', move(-1), 'Alt+Shift+↑'),
    isInBody && item('Move the row down', move(1), 'Alt+Shift+↓'),
    isInBody && item('Delete the row', deleteUnit, 'CmdOrCtrl+Shift+⌫'),
  ]
  const columns = [
    item('Add a column before', ({ commands }) => commands.addColumnBefore()),
    item('Add a column after', ({ commands }) => commands.addColumnAfter()),
    item('Move the column left', moveColumn(-1)),
    item('Move the column right', moveColumn(1)),
    item('Delete the column', deleteColumn),
  ]
  const whole = [
    item('Move the table up', move(-1, 1)),
    item('Move the table down', move(1, 1)),
    item('Delete the table', ({ commands }) => commands.deleteTable()),
  ]
  return (
    <div className={styles.tableTools} role="toolbar" aria-label="Table" data-tools>
      {Object.entries({ Row: rows, Column: columns, Table: whole }).map(([label, items]) => (
        <Menu key={label} groups={[items]} align="end">
          <Button variant="quiet">
            {label}
            <ChevronDown />
          </Button>
        </Menu>
      ))}
      <Button variant="quiet" icon={ChartColumn} onClick={() => setIsCharting(true)}>
        Chart
      </Button>
      {isCharting && block?.type === 'table' && (
        <ChartDialog table={block} onChange={setChart} onClose={() => setIsCharting(false)} />
      )}
    </div>
  )
}
