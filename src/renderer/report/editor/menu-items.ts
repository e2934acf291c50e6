import type { Command, Editor } from '@tiptap/core'
import { describeShortcut } from '../../commands/shortcuts'
import type { MenuItem } from '../../ui/menu'

/** Makes items that run a command, and give the focus back to the text. */
export function itemsOn(editor: Editor): (label: string, command: Command, shortcut?: string) => MenuItem {
  return (label, command, shortcut) => ({
    label,
    note: shortcut && describeShortcut(shortcut),
    run() {
      editor.view.focus()
      editor.commands.command(command)
    },
  })
}
