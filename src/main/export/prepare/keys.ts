import { hash } from 'node:crypto'
import { LETTERS, yearOf } from './text'
import type { Work } from './types'

type Keyed = Pick<Work, 'authors' | 'published' | 'title'> & {
  /** What the user knows it by, which is the same on any machine. */
  name: string
  /** From the user's own bibliography. */
  citationKey: string | null
}

const USABLE_KEY = /^[^\s,{}()"#%\\~^=@]+$/

/**
 * A key for each work. The user's own are kept, and those made here give way to them. Works that would share one each
 * get an ending from their own name, so that citing another work never passes a key on. BibTeX ignores case.
 */
export function keysOf(works: Keyed[]): string[] {
  const wanted = works.map((work) => {
    const own = work.citationKey !== null && USABLE_KEY.test(work.citationKey) ? work.citationKey : null
    return { work, isOwn: own !== null, key: own ?? stemOf(work) }
  })
  const alike = Map.groupBy(wanted, ({ key }) => key.toLowerCase())
  const used = new Set<string>()
  return wanted.map(({ work, isOwn, key: stem }) => {
    const rivals = alike.get(stem.toLowerCase())!.filter((other) => other.work !== work && (other.isOwn || !isOwn))
    let key = rivals.length === 0 ? stem : `${stem}-${digestOf(work.name)}`
    while (used.has(key.toLowerCase())) key = `${stem}-${digestOf(key)}`
    used.add(key.toLowerCase())
    return key
  })
}

function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 4)
}

/** "roe2024shore". */
function stemOf({ authors, published, title }: Keyed): string {
  const [first = '', second = ''] = wordsOf(title).filter((word) => word.length > 3)
  const names = wordsOf(authors[0]?.family ?? '')
  // An organisation goes by its first word.
  const author = (authors[0]?.given ? names : names.slice(0, 1)).join('')
  const year = yearOf(published) ?? ''
  return author === '' ? `${first || 'source'}${year}${second}` : `${author}${year}${first}`
}

function wordsOf(text: string): string[] {
  const ascii = text.normalize('NFD').replace(/\P{ASCII}/gu, (character) => LETTERS[character] ?? '')
  return ascii.toLowerCase().match(/\d*[a-z]+/g) ?? []
}
