import { Menu, type BrowserWindow, type ContextMenuParams, type MenuItemConstructorOptions as Item } from 'electron'
import type { Input } from '@shared/contract/ipc'
import { withLinesBetween } from '../frontends/desktop/menu'

/** For text that can be edited or has been selected. */
export function showTextMenu(window: BrowserWindow, params: ContextMenuParams): void {
  const { isEditable, selectionText, editFlags } = params
  const copy: Item = { role: 'copy', enabled: editFlags.canCopy }
  const editing: Item[][] = [
    ...spellingItems(window, params),
    [
      { role: 'undo', enabled: editFlags.canUndo },
      { role: 'redo', enabled: editFlags.canRedo },
    ],
    [{ role: 'cut', enabled: editFlags.canCut }, copy, { role: 'paste', enabled: editFlags.canPaste }],
    [{ role: 'selectAll', enabled: editFlags.canSelectAll }],
  ]
  if (isEditable || selectionText.trim() !== '')
    Menu.buildFromTemplate(isEditable ? withLinesBetween(editing) : [copy]).popup({ window })
}

/** Resolves to the id of the item that was chosen. */
export function showChoices(window: BrowserWindow, { items }: Input<'showContextMenu'>): Promise<string | null> {
  return new Promise((resolve) => {
    const menu = Menu.buildFromTemplate(items.map(({ id, label }) => ({ id, label, click: () => resolve(id) })))
    // The menu may report that it has closed just before it reports the click.
    menu.popup({ window, callback: () => setTimeout(resolve, 100, null) })
  })
}

function spellingItems({ webContents }: BrowserWindow, params: ContextMenuParams): Item[][] {
  const { misspelledWord, dictionarySuggestions } = params
  if (misspelledWord === '') return []
  return [
    dictionarySuggestions.map((label) => ({ label, click: () => webContents.replaceMisspelling(label) })),
    [{ label: 'Learn spelling', click: () => webContents.session.addWordToSpellCheckerDictionary(misspelledWord) }],
  ]
}
