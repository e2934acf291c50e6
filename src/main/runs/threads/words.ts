import type { Snippet } from '@shared/contract/threads'
import { shorten } from '@shared/format/words'
import { wordsOf } from '../../text/terms'

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`
const LAST_OF_UNSPACED = new RegExp(`${UNSPACED}(?!${UNSPACED})`, 'gu')
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u')

/** How much comes before the first match, which must show in a narrow list. */
const LEAD = 24
const SNIPPET_LENGTH = 160

/** Unspaced scripts are indexed in pairs. The last character starts none, so it is added alone. */
export function indexableWords(text: string): string {
  return [...wordsOf(text), ...(text.match(LAST_OF_UNSPACED) ?? [])].join(' ')
}

/** The first of the lines that hold most of the words, with those marked. Empty if none holds any. */
export function snippetOf(text: string, words: string[]): Snippet {
  const patterns = words.map(patternOf)
  const lines = text.split('\n')
  const counts = lines.map(fold).map((line) => patterns.filter((pattern) => line.search(pattern) !== -1).length)
  const most = counts.reduce((a, b) => Math.max(a, b), 0)
  if (most === 0) return []

  const line = lines[counts.indexOf(most)] ?? ''
  const [first] = split(line, patterns)
  const before = first && !first.isMatch ? first.text : ''
  const lead = before.length > LEAD ? `…${before.slice(-LEAD).replace(/^\S*\s|^[\uDC00-\uDFFF]/, '')}` : before
  return split(shorten(lead + line.slice(before.length), SNIPPET_LENGTH), patterns)
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ς', 'σ')
}

/** A word holds only letters, digits and marks, so nothing in it needs escaping. */
function patternOf(word: string): RegExp {
  return new RegExp(STARTS_UNSPACED.test(word) ? fold(word) : `(?<![a-z0-9\\u0370-\\u052f])${fold(word)}`, 'gu')
}

function split(line: string, patterns: RegExp[]): Snippet {
  const characters = line.match(/\P{M}\p{M}*|\p{M}+/gu) ?? []
  const folded = characters.map(fold)
  const owners = folded.flatMap((units, index) => Array<number>(units.length).fill(index))
  const matches = patterns.flatMap((pattern) => [...folded.join('').matchAll(pattern)])
  const marked = new Set(matches.flatMap((match) => owners.slice(match.index, match.index + match[0].length)))

  const parts: Snippet = []
  for (const [index, text] of characters.entries()) {
    const last = parts.at(-1)
    if (last?.isMatch === marked.has(index)) last.text += text
    else parts.push({ text, isMatch: marked.has(index) })
  }
  return parts
}
