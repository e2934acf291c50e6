import { isPerson, namesIn, NOTE_MARKS, opensWithByline } from '../../byline'
import { isSameSize } from './geometry'
import type { Line } from './lines'

const MOST_LINES = 12

/** The people named under the title, or none unless the whole of a line is names. `text` is the document's. */
export function authorsIn(underTitle: readonly Line[], text: string): string[] {
  const [first] = underTitle
  if (!first || !opensWithByline(underTitle)) return []
  let authors: string[] = []
  let byline = ''
  for (const line of underTitle.slice(0, MOST_LINES)) {
    if (!isSameSize(line.size, first.size) || line.font !== first.font) break
    const own = line.parts.map((part) => part.text).join(', ')
    const runsOn = /(?:[,&]|\band|\b\p{Lu}\.)$/u.test(byline.replace(NOTE_MARKS, '').trim()) || own.startsWith('and ')
    const breaksName = isOneWord(namesIn(byline).at(-1)) || (isOneWord(namesIn(own)[0]) && own.includes(' and '))
    // After a finished list, a line with one name on it is more likely an employer.
    if (byline !== '' && !runsOn && !breaksName && Math.min(namesIn(own).length, authors.length) < 2) break
    byline += runsOn || breaksName ? ` ${own}` : `, ${own}`
    const names = namesIn(byline)
    // Half a list would be cited as if it were the whole.
    authors = names.every((name) => isPerson(name, text)) ? names : runsOn || breaksName ? [] : authors
  }
  return authors
}

function isOneWord(name: string | undefined): boolean {
  return name?.includes(' ') === false
}
