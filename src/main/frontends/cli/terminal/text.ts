import { stripVTControlCharacters, styleText } from 'node:util'
import wrapAnsi from 'wrap-ansi'
import { locatorOf } from '@shared/report/reading'
import type { Citation } from '@shared/report/schema'

export type Style = Parameters<typeof styleText>[0]

export interface Screen {
  width: number
  /** Makes `text` printable, and styles it where the stream takes colour. Never nest it: it removes styles. */
  paint(style: Style, text: string): string
}

const READING_WIDTH = 100

export function screenOf(stream: NodeJS.WriteStream): Screen {
  return {
    width: Math.min(stream.columns || READING_WIDTH, READING_WIDTH),
    paint: (style, text) => styleText(style, printable(text), { stream }),
  }
}

/** Sources, file names and models are untrusted, and a terminal obeys the escapes in what it is given. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '')
}

/** Printable, and without the line breaks by which a name could pass for other output. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim()
}

/** Wraps printable text, which may be styled. `first` leads the first line, and `rest` the others. */
export function wrap(text: string, width: number, first: string = '', rest: string = blank(first)): string {
  const room = Math.max(10, width - Math.max(blank(first).length, blank(rest).length))
  return wrapAnsi(text, room, { hard: true })
    .split('\n')
    .map((line, index) => `${index === 0 ? first : rest}${line}`)
    .join('\n')
}

export function placeOf(name: string, passage: Pick<Citation, 'locator' | 'page'>): string {
  return oneLine([name, locatorOf(passage)].filter(Boolean).join(', '))
}

function blank(prefix: string): string {
  return ' '.repeat(stripVTControlCharacters(prefix).length)
}
