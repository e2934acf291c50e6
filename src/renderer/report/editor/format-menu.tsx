import type { Command } from '@tiptap/core'
import { Pilcrow } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from '../../ui/button'
import { Menu, type MenuItem } from '../../ui/menu'
import { addTable, canCite, deleteUnit, move } from './commands'
import { itemsOn } from './menu-items'
import { useEditorState, useSession } from './session'

const as =
  (type: string, attributes?: object): Command =>
  ({ chain }) =>
    chain()
      .clearNodes()
      .command(({ commands }) => type === 'paragraph' || commands.setNode(type, attributes))
      .run()
const asList =
  (type: string): Command =>
  ({ commands }) =>
    commands.toggleList(type, 'listItem')

/** Each by its node's name and level, with what to type for it at the start of a line. */
const KINDS: [kind: string, label: string, command: Command, typed?: string][] = [
  ['paragraph', 'Paragraph', as('paragraph')],
  ['heading2', 'Heading', as('heading', { level: 2 }), '##'],
  ['heading3', 'Subheading', as('heading', { level: 3 }), '###'],
  ['bulletList', 'Bulleted list', asList('bulletList'), '-'],
  ['orderedList', 'Numbered list', asList('orderedList'), '1.'],
]

/** All that the editor can do at the cursor, with the keys that do the same. */
export function FormatMenu({ onCite }: { onCite: () => void }): ReactElement {
  const { editor } = useSession()
  const current = useEditorState(({ state: { selection } }) => {
    const block = selection.$from.depth > 0 ? selection.$from.node(1) : null
    return block && `${block.type.name}${block.attrs['level'] ?? ''}`
  })
  const isCitable = useEditorState(({ state }) => canCite(state))
  const item = itemsOn(editor)
  const kinds = KINDS.map(([kind, label, command, typed]): MenuItem => ({
    ...item(label, command),
    note: typed,
    isChosen: kind === current,
  }))
  const groups = [
    current === null || current === 'table' ? [] : kinds,
    [isCitable && { label: 'Cite a source', note: '@', run: onCite }, item('Add a table', addTable)],
    [
      item('Move up', move(-1), 'Alt+Shift+↑'),
      item('Move down', move(1), 'Alt+Shift+↓'),
      item('Delete', deleteUnit, 'CmdOrCtrl+Shift+⌫'),
    ],
    [
      item('Undo', ({ commands }) => commands.undo(), 'CmdOrCtrl+Z'),
      item('Redo', ({ commands }) => commands.redo(), 'CmdOrCtrl+Shift+Z'),
    ],
  ]
  return (
    <Menu groups={groups} align="end">
      <Button variant="quiet" icon={Pilcrow} aria-keyshortcuts="Alt+F10">
        Format
      </Button>
    </Menu>
  )
}
