import { TextDecoder } from '@exodus/bytes/encoding.js'
import { createMeter, DEEPEST_NESTING, tooDeep } from '../../limits'

/** A control word with its number, an escaped byte, a control symbol, a brace, or text. Line ends mean nothing. */
const TOKEN = /\\([a-zA-Z]+)(-?\d+)? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/g
/** They hold data, often megabytes of it. */
const BINARY = /^(?:pict|objdata|themedata|datastore|colorschememapping|fontemb)$/
const MOST_ITEMS = 20_000_000
const CODE_PAGES: Partial<Record<number, string>> = {
  866: 'ibm866',
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  10000: 'macintosh',
  10007: 'x-mac-cyrillic',
  65001: 'utf-8',
}

export interface Control {
  word: string
  value: number | undefined
}

export interface Group {
  /** Its first control word. */
  name: string
  /** A reader that does not know it must skip it. */
  isOptional: boolean
  /** Text is still bytes, one in each character. */
  items: (Group | Control | string)[]
}

/** The outermost group. One that is cut short keeps what it has. */
export function parseRtf(bytes: Uint8Array): { root: Group; isCutShort: boolean } {
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1')
  const root: Group = { name: '', isOptional: false, items: [] }
  const open = [root]
  const count = createMeter(MOST_ITEMS, `holds more than ${MOST_ITEMS / 1e6} million elements`)
  const pattern = new RegExp(TOKEN)
  pattern.lastIndex = source.indexOf('{') + 1
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const [, word, number, hex, symbol = '', brace, plain] = match
    count(1)
    // Some programs close the outermost group too early.
    const group = open.at(-1) ?? root
    const text = plain ?? (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : /[\\{}]/.test(symbol) ? symbol : '')
    const last = group.items.at(-1)
    if (brace === '}') open.pop()
    else if (brace) {
      if (open.length > DEEPEST_NESTING) throw tooDeep()
      const inner: Group = { name: '', isOptional: false, items: [] }
      group.items.push(inner)
      open.push(inner)
    } else if (word === 'bin') pattern.lastIndex += Math.max(0, Math.min(Number(number ?? 0), source.length))
    else if (BINARY.test(group.name)) continue
    else if (symbol === '*') group.isOptional ||= last === undefined
    else if (text === '') {
      if (last === undefined) group.name = word ?? ''
      group.items.push({ word: word ?? symbol, value: number === undefined ? undefined : Number(number) })
    } else if (typeof last === 'string') group.items[group.items.length - 1] = last + text
    else group.items.push(text)
  }
  return { root, isCutShort: open.length > 0 }
}

export function isGroup(item: Group['items'][number]): item is Group {
  return typeof item !== 'string' && 'items' in item
}

/** The outermost groups of that name. */
export function groupsIn(parent: Group | undefined, name: string): Group[] {
  return (parent?.items ?? []).filter(isGroup).flatMap((group) => (group.name === name ? group : groupsIn(group, name)))
}

/** The number of a group's own control word. */
export function valueIn(group: Group | undefined, word: string): number | undefined {
  for (const item of group?.items ?? [])
    if (typeof item !== 'string' && !isGroup(item) && item.word === word) return item.value
  return undefined
}

/** A code page that is not known is read as Western. */
export function decodeCodePage(bytes: string, codePage: number): string {
  if (/^[ -~]*$/.test(bytes)) return bytes
  const isWindows = codePage === 874 || (codePage >= 1250 && codePage <= 1258)
  return new TextDecoder(CODE_PAGES[codePage] ?? `windows-${isWindows ? codePage : 1252}`).decode(
    Buffer.from(bytes, 'latin1'),
  )
}
