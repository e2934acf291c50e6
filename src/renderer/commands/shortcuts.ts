type Keys = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>

const MAC_SIGNS: Record<string, string> = { Enter: '↩', PageUp: '⇞', PageDown: '⇟' }
/** In the order that macOS writes them. */
const MAC_MODIFIERS: Record<string, string> = { Alt: '⌥', Shift: '⇧', CmdOrCtrl: '⌘' }

function isMac(): boolean {
  return navigator.userAgent.includes('Macintosh')
}

export function isShortcut(event: Keys, shortcut: string, onMac: boolean = isMac()): boolean {
  const wanted = keysOf(shortcut, onMac)
  // Which signs need Shift depends on the keyboard.
  const isSign = /^[^a-z]$/.test(wanted.key)
  return (
    keyOf(event) === wanted.key &&
    event.ctrlKey === wanted.ctrlKey &&
    event.metaKey === wanted.metaKey &&
    event.altKey === wanted.altKey &&
    (isSign || event.shiftKey === wanted.shiftKey)
  )
}

/** As the platform writes it: "⇧⌘F" or "Ctrl+Shift+F". */
export function describeShortcut(shortcut: string, onMac: boolean = isMac()): string {
  if (!onMac) return shortcut.replace('CmdOrCtrl', 'Ctrl')
  const parts = shortcut.split('+')
  const key = parts.pop() ?? ''
  const modifiers = Object.entries(MAC_MODIFIERS).flatMap(([name, sign]) => (parts.includes(name) ? sign : []))
  return modifiers.join('') + (MAC_SIGNS[key] ?? key)
}

export function pressShortcut(shortcut: string): void {
  const keys = { ...keysOf(shortcut, isMac()), bubbles: true, cancelable: true }
  document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', keys))
}

function keysOf(shortcut: string, onMac: boolean): Omit<Keys, 'code'> {
  const parts = shortcut.split('+')
  return {
    key: parts.at(-1)?.toLowerCase() ?? '',
    ctrlKey: !onMac && parts.includes('CmdOrCtrl'),
    metaKey: onMac && parts.includes('CmdOrCtrl'),
    shiftKey: parts.includes('Shift'),
    altKey: parts.includes('Alt'),
  }
}

/** On a keyboard of another script, a letter goes by its place. */
function keyOf({ key, code }: Keys): string {
  if (key === '+') return '='
  return (/^\P{ASCII}$/u.test(key) ? code.replace(/^(Key|Digit)/, '') : key).toLowerCase()
}
