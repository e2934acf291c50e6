import { dirname, resolve } from 'node:path'
import type { Reference } from '../../documents/cited/types'
import type { CorpusDocument } from '../../library/corpus'
import { bare, unaccentedWords } from '../../text/folding'

/** A shorter title, such as "Introduction", may stand in any entry by chance. */
const SHORTEST_TITLE = 14
/** A bibliography tells of works, and is none of them. */
const BIBLIOGRAPHY = /\.(?:bib|bibtex|ris)$/i

export type LibraryWork = Pick<CorpusDocument, 'source' | 'title' | 'authors' | 'published' | 'doi' | 'citationKey'>

/**
 * The one of the user's files that a reference means, or null where none does or several may.
 * It compares names, and never looks at the disk, so no link can lead to a file that the user did not give.
 */
export function findInLibrary<File extends LibraryWork>(
  reference: Reference,
  files: File[],
  auditedFile: string | null,
): File | null {
  const { path, citationKey, doi, url, entry, author, year } = reference
  const works = files.filter(({ source }) => !BIBLIOGRAPHY.test(source))
  const slashed = ({ source }: File): string => source.replaceAll('\\', '/')
  const names = (file: File): boolean =>
    bare(file.title).length >= SHORTEST_TITLE && bare(entry ?? '').includes(bare(file.title))
  const isBy = ({ authors: [first = ''], published }: File): boolean =>
    author !== null && year !== null && published?.startsWith(year) === true && hasName(first, author)
  const credits = ({ authors: [first = ''] }: File): boolean =>
    first !== '' && hasName(entry ?? '', first.split(',')[0]?.split(' ').at(-1) ?? first)
  const tests: ((file: File) => boolean)[] = [
    ({ source }) => path !== null && auditedFile !== null && source === resolve(dirname(auditedFile), path),
    (file) => path !== null && slashed(file).endsWith(`/${path.replace(/^(?:\.{0,2}\/)+/, '')}`),
    (file) => path !== null && slashed(file).endsWith(`/${path.slice(path.lastIndexOf('/') + 1)}`),
    (file) => citationKey !== null && file.citationKey === citationKey,
    (file) => names(file) && isBy(file),
    // A paper and the slides about it may have one title, and no date.
    (file) => names(file) && credits(file),
    names,
    (file) => doi !== null && file.doi?.toLowerCase() === doi,
    // An entry that gives a title of its own means that work, and not another of the same author and year.
    (file) => doi === null && url === null && isBy(file) && (entry === null || sharesTitle(file.title, entry)),
    (file) => entry === null && author !== null && year !== null && isNamedAfter(slashed(file), author, year),
  ]
  const found = tests.map((test) => works.filter(test)).find((matching) => matching.length > 0) ?? []
  return found.length === 1 ? (found[0] ?? null) : null
}

function hasName(fullName: string, family: string): boolean {
  const words = unaccentedWords(fullName)
  return unaccentedWords(family).every((word) => words.includes(word))
}

/** "Roe2020.pdf" and "Roe et al. - 2020 - Tides.pdf". */
function isNamedAfter(path: string, author: string, year: string): boolean {
  const words = unaccentedWords(path.slice(path.lastIndexOf('/') + 1).replace(/\d+/g, ' $& '))
  return words[0] === unaccentedWords(author)[0] && words.includes(year)
}

/** Whether most of a title's longer words are in `text`. */
export function sharesTitle(title: string, text: string): boolean {
  const [words, letters] = [unaccentedWords(title), unaccentedWords(text).join('')]
  const wanted = words.some((word) => word.length > 3) ? words.filter((word) => word.length > 3) : words
  return wanted.filter((word) => letters.includes(word)).length * 2 > wanted.length || wanted.length === 0
}
