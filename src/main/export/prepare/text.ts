import type { Span } from '@shared/report/schema'
import type { Inline } from './types'

const ISOLATE = '\u2068'
const END_ISOLATE = '\u2069'
/** Captures what is isolated. */
export const ISOLATED = /\u2068([^\u2069]*)\u2069/gu
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u

/** A copy whose strings are legal in XML, and cannot command a terminal or reverse the text around them. */
export function cleaned<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === 'string' ? clean(each) : each,
  ) as Value
}

function clean(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')
    .replace(/[\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu, '')
}

/** Keeps no-break spaces. */
export function oneLine(text: string): string {
  return text.replace(/[ \t\n]+/g, ' ')
}

/** Wraps right-to-left words in Unicode isolates, so that the figures and punctuation beside them keep their order. */
export function isolated(text: string): string {
  return hasRightToLeft(text) ? `${ISOLATE}${text}${END_ISOLATE}` : text
}

export function hasRightToLeft(text: string): boolean {
  return RIGHT_TO_LEFT.test(text)
}

/** By its first letter, as a browser decides it. */
export function runsRightToLeft(text: string): boolean {
  return hasRightToLeft(/\p{L}/u.exec(text.replace(ISOLATED, ''))?.[0] ?? '')
}

export function words(text: string, style: Span['style'] = 'plain'): Inline & { type: 'text' } {
  return { type: 'text', text: oneLine(text), style }
}

export function plainTextOf(content: Inline[]): string {
  return content.map(textIn).join('')
}

function textIn(inline: Inline): string {
  if (inline.type === 'flagged') return plainTextOf(inline.content)
  if (!('cites' in inline)) return inline.text
  const text = inline.cites.map((cite) => cite.text).join('; ')
  return inline.type === 'numbers' ? `[${text}]` : inline.isInBrackets ? `(${text})` : text
}

/** Letters that are not a plain letter with an accent. Each one's LaTeX command is also its ASCII spelling. */
export const LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  Æ: 'AE',
  œ: 'oe',
  Œ: 'OE',
  ø: 'o',
  Ø: 'O',
  ł: 'l',
  Ł: 'L',
  ı: 'i',
}

export function yearOf(published: string | null): string | null {
  return /^\d{4}/.exec(published ?? '')?.[0] ?? null
}
