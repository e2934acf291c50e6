import type { Snippet, ThreadHit } from '@shared/contract/threads'
import { shorten } from '@shared/format/words'
import type { Database } from '../../store/database'
import { matchRuns } from '../../store/runs/threads'
import { wordsOf } from '../../text/terms'
import { indexMissingRuns, UNSPACED } from './digest'

const MOST_HITS = 50
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u')

/** How many characters of a snippet precede the first match, which must be visible in a narrow list. */
const LEAD = 24
const SNIPPET_LENGTH = 160

export async function searchThreads(db: Database, query: string): Promise<ThreadHit[]> {
  await indexMissingRuns(db)
  const words = [...new Set(wordsOf(query))]
  if (words.length === 0) return []
  return matchRuns(db, words, MOST_HITS).map(({ threadId, runId, question, report }) => ({
    threadId,
    runId,
    snippet: snippetOf(`${report}\n${question}`, words),
  }))
}

/** The first of the lines that hold most of the words, with those marked. Empty if none holds any. */
function snippetOf(text: string, words: string[]): Snippet {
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
