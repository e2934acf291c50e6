import {
  app,
  Menu,
  type BrowserWindow,
  type ContextMenuParams,
  type MenuItemConstructorOptions as Item,
} from 'electron'
import type { MenuCommand } from '@shared/contract/desktop'
import type { Input } from '@shared/contract/ipc'

const IS_MAC = process.platform === 'darwin'
const LINE: Item = { type: 'separator' }

/**
 * Builds the menus once, and changes their items in place after that. Some versions of Electron never free a menu that
 * is replaced, and others crash if it is open at the time.
 */
export function showCommands(commands: MenuCommand[], choose: (id: string) => void): void {
  const installed = Menu.getApplicationMenu()
  for (const { id, label, isEnabled } of commands) {
    const item = installed?.getMenuItemById(id)
    if (!item) return installMenu(commands, choose)
    Object.assign(item, { label, enabled: isEnabled })
  }
}

/** The page's commands, among the items that the platform provides. */
function installMenu(commands: MenuCommand[], choose: (id: string) => void): void {
  const itemsOf = (menu: MenuCommand['menu']): Item[] =>
    commands
      .filter((command) => command.menu === menu)
      .map(({ id, label, shortcut, isEnabled }) => ({
        id,
        label,
        enabled: isEnabled,
        accelerator: shortcut,
        // The page takes the keys itself, since only it knows what has the focus.
        registerAccelerator: false,
        click: () => choose(id),
      }))
  const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))
  const menu = (label: string, ...groups: Item[][]): Item => ({ label, submenu: withLinesBetween(groups) })

  const hiding = roles('hide', 'hideOthers', 'unhide')
  const macOnly = menu(app.name, roles('about'), itemsOf('settings'), roles('services'), hiding, roles('quit'))
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(IS_MAC ? [macOnly] : []),
      menu('&File', itemsOf('file'), IS_MAC ? [] : itemsOf('settings'), roles(IS_MAC ? 'close' : 'quit')),
      menu('&Edit', roles('undo', 'redo'), roles('cut', 'copy', 'paste', 'selectAll'), itemsOf('edit')),
      menu('&View', itemsOf('view'), roles('togglefullscreen'), import.meta.env.DEV ? roles('toggleDevTools') : []),
      menu('&Thread', itemsOf('thread')),
      ...(IS_MAC ? roles('windowMenu') : []),
      { ...menu('&Help', itemsOf('help'), IS_MAC ? [] : roles('about')), role: 'help' },
    ]),
  )
}

function withLinesBetween(groups: Item[][]): Item[] {
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index === 0 ? group : [LINE, ...group]))
}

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
