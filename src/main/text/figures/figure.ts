import type { TextRange } from '@shared/document/snapshot'

/** One way to understand a written number. */
export interface Reading {
  /** Never negative: the sign is kept apart, since prose says "fell 5%" for "-5%". */
  value: number
  /** The place of the last digit shown: 0.1 for "4.2", 100,000 for "1.2 million". */
  step: number
}

export interface Quantity extends TextRange {
  readings: Reading[]
  percent: boolean
  /** What its scale words multiply it by; 1 without any. */
  scale: number
  /** Set where it may be several numbers instead, as "120 340" or "1 in 5" may. */
  parts?: Quantity[]
  /** Set on words that can back a figure, but are too loose to be held to one: "two", "half", "a dozen". */
  loose?: boolean
}

export interface DateParts {
  year?: number
  month: number
  day?: number
}

export interface WrittenDate extends TextRange {
  readings: DateParts[]
  /** Set on what may be no date at all, such as "2011-12" or a month's name alone. */
  loose: boolean
}

/** Enough context for any qualifier, and bounded so that reading stays linear. */
const CONTEXT = 40

export function textBefore(text: string, index: number): string {
  return text.slice(Math.max(0, index - CONTEXT), index)
}

export function textAfter(text: string, index: number): string {
  return text.slice(index, index + CONTEXT)
}

export function scaled(readings: Reading[], factor: number): Reading[] {
  return readings.map(({ value, step }) => ({ value: value * factor, step: step * factor }))
}

/** Blanks the spans, keeping every offset. */
export function without(text: string, spans: TextRange[]): string {
  let kept = ''
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end > kept.length) kept = (kept + text.slice(kept.length, start)).padEnd(end, '_')
  }
  return kept + text.slice(kept.length)
}
