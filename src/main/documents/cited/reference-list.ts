import { bare, unaccentedWords } from '../../text/folding'
import { namedIn, type NamedWork } from './author-year'
import type { Entry } from './entries'
import { NO_REFERENCE, type Reference } from './types'

const SAME_AGAIN = /^(?:ibid|ibidem|id|idem|ebd)\b/i
/** A note that is a sentence. */
const REMARK = /^[^“"]*\b(?:[Ww]e|I|is|are|was|were|has|have|can|may)\b/
/** How far into an entry its first author's family name may stand, behind given names. */
const AUTHOR_REACH = 4

/** Answers what a citation points at. */
export class ReferenceList {
  private readonly numbered = new Map<number, Entry>()
  private readonly named = new Map<string, Reference[] | null>()

  constructor(
    private readonly entries: Entry[],
    readonly fileNames: ReadonlySet<string>,
  ) {
    for (const entry of entries.toReversed()) if (entry.number !== null) this.numbered.set(entry.number, entry)
    // A list that has lost its numbers in copying still has its order.
    if (this.numbered.size === 0 && entries.every(({ hasIdentifier, note }) => hasIdentifier && note === null))
      for (const [index, entry] of entries.entries()) this.numbered.set(index + 1, entry)
  }

  get hasNumbers(): boolean {
    return this.numbered.size > 0
  }

  has(number: number): boolean {
    return this.numbered.has(number)
  }

  /** A paper may have both a footnote ¹ and a reference [1]. */
  byNumber(number: number, isRaised: boolean = false): Reference[] {
    const entry =
      this.entries.find((one) => one.number === number && one.isRaised === isRaised) ?? this.numbered.get(number)
    return entry ? this.worksOf(entry) : [unlisted(`[${number}]`)]
  }

  byNote(id: string): Reference[] {
    const entry = this.entries.find(({ note }) => note === id)
    return entry ? this.worksOf(entry) : [unlisted(`[${id}]`)]
  }

  /** Null where the list has no such work. */
  byName(work: NamedWork): Reference[] | null {
    const key = JSON.stringify(work)
    if (!this.named.has(key)) this.named.set(key, this.find(work, this.entries))
    return this.named.get(key) ?? null
  }

  private find({ title, names, year }: NamedWork, among: Entry[]): Reference[] | null {
    const dated = among.filter((entry) => year === null || entry.year === year || entry.year?.slice(0, 4) === year)
    const fitting = dated.filter(({ text }) =>
      title === null ? opensWith(text, names[0] ?? '') : bare(text).startsWith(bare(title)),
    )
    const best = fitting.find(({ text }) => names.every((name) => bare(text).includes(bare(name)))) ?? fitting[0]
    return best?.references ?? null
  }

  /** A work that the list lacks may still be in the library. With no list at all, nothing is missing from one. */
  outside({ names, title, year }: NamedWork): Reference {
    const label = [title ?? names[0], year].filter(Boolean).join(' ')
    const isUnlisted = this.entries.some(({ note }) => note === null)
    return {
      ...NO_REFERENCE,
      label,
      entry: title,
      author: names[0] ?? null,
      year: year?.slice(0, 4) ?? null,
      isUnlisted,
    }
  }

  /** A short note such as "Ibid." or "Roe, 2020, p. 3" stands for an entry that is written out elsewhere. */
  private worksOf(entry: Entry): Reference[] {
    const place = this.entries.indexOf(entry)
    if (SAME_AGAIN.test(entry.text)) {
      const meant = this.entries.slice(0, place).findLast(({ text }) => !SAME_AGAIN.test(text))
      return meant ? this.worksOf(meant) : entry.references
    }
    const full = this.entries.filter(({ number, note }) => number === null && note === null)
    const opensWithAddress = entry.hasIdentifier && !/: “/.test(entry.text)
    const works = opensWithAddress ? [] : namedIn(entry.text).flatMap((work) => this.find(work, full) ?? [])
    const isRemark = (entry.note !== null || entry.isRaised) && !entry.hasIdentifier && REMARK.test(entry.text)
    return works.length > 0
      ? works
      : isRemark
        ? entry.references.map((one) => ({ ...one, isRemark }))
        : entry.references
  }
}

function unlisted(label: string): Reference {
  return { ...NO_REFERENCE, label, isUnlisted: true }
}

/** "Roe" opens "Roe, J." and "Jane Roe", and "WHO" opens "World Health Organization". */
function opensWith(entry: string, name: string): boolean {
  const words = (entry.split(/,|\(| and | & /, 1)[0] ?? '').split(' ').filter(Boolean)
  const folded = (text: string): string => unaccentedWords(text).join('')
  const wanted = name.split(' ').map(folded)
  const initials = words.flatMap((word) => /^\p{Lu}/u.exec(word) ?? []).join('')
  const startsAt = (start: number): boolean => wanted.every((word, at) => folded(words[start + at] ?? '') === word)
  return initials === name || entry.includes(`(${name})`) || words.slice(0, AUTHOR_REACH).some((_, at) => startsAt(at))
}
