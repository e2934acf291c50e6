import type { TextRange } from '@shared/document/snapshot'
import { textAfter, textBefore } from '../../text/figures/figure'
import { CURRENCY_BEFORE } from './scales'

/** The letters that make a number part of a name, as in "BM25" or "COVID-19", but not "USD25" or "mid-2019". */
export function namePrefix(text: string, { start }: TextRange): string | null {
  const before = textBefore(text, start)
  if (!/[A-Za-z]-?$/.test(before) || CURRENCY_BEFORE.test(before) || !/^\d/.test(textAfter(text, start))) return null
  return /\b(?:[A-Za-z][A-Za-z\d]*|[A-Za-z]*[A-Z][A-Za-z\d]*-)$/.exec(before)?.[0] ?? null
}

/** A dash after a word or number is a hyphen or a range, and one that starts a line before a space is a bullet. */
export function signOf(text: string, { start }: TextRange): '-' | '+' | null {
  const before = textBefore(text, start)
  if (/(?:(?<![\p{sc=Latin}\d%/+-]|[\d%] )-\p{Sc}?|\b(?:minus|negative) )$/u.test(before)) return '-'
  return /(?<![\p{sc=Latin}\d])\+\p{Sc}?$/u.test(before) ? '+' : null
}
