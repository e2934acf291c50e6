import { basename, dirname, resolve } from 'node:path'
import type { Reference } from '../../documents/cited/types'
import type { CorpusDocument } from '../../library/corpus'
import { monthCalled } from '../../text/figures/dates'
import { yearsIn } from '../../text/figures/in-sentence'
import { unmatchedFigures } from '../../text/figures/match'
import { bare, unaccentedWords } from '../../text/folding'
import { closestTo, stemsOf, termsOf } from '../../text/terms'

/** A shorter title, such as "Introduction", may stand in any entry by chance. */
const SHORTEST_TITLE = 14
/** A bibliography tells of works, and is none of them. */
const BIBLIOGRAPHY = /\.(?:bib|bibtex|ris)$/i
/** What a note says of where to look, which tells nothing of the work. */
const POINTER = /^(?:see(?: also)?|cf\.|sources?:) |\b(?:pp?\.|pages?|rows?|slides?) ?\d[\d–-]*|['’]s\b/gi
const MOST_CANDIDATES = 6

export type LibraryWork = Pick<
  CorpusDocument,
  'source' | 'title' | 'authors' | 'published' | 'doi' | 'citationKey' | 'documentKind' | 'period'
>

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
  const endsIn = (file: File, tail: string): boolean =>
    slashed(file).normalize().toLowerCase().endsWith(`/${tail.normalize().toLowerCase()}`)
  const names = (file: File): boolean =>
    bare(file.title).length >= SHORTEST_TITLE && bare(entry ?? '').includes(bare(file.title))
  const isBy = ({ authors: [first = ''], published }: File): boolean =>
    author !== null && year !== null && published?.startsWith(year) === true && hasName(first, author)
  const credits = ({ authors: [first = ''] }: File): boolean =>
    first !== '' && hasName(entry ?? '', first.split(',')[0]?.split(' ').at(-1) ?? first)
  const tests: ((file: File) => boolean)[] = [
    ({ source }) => path !== null && auditedFile !== null && source === resolve(dirname(auditedFile), path),
    (file) => path !== null && endsIn(file, path.replace(/^(?:\.{0,2}\/)+/, '')),
    (file) => path !== null && endsIn(file, path.slice(path.lastIndexOf('/') + 1)),
    (file) => citationKey !== null && file.citationKey === citationKey,
    (file) => names(file) && isBy(file),
    // A paper and the slides about it may have one title, and no date.
    (file) => names(file) && credits(file),
    names,
    (file) => doi !== null && file.doi?.toLowerCase() === doi,
    // An entry that gives a title of its own means that work, and not another of the same author and year.
    (file) => doi === null && url === null && isBy(file) && (entry === null || sharesTitle(file.title, entry)),
    (file) => entry === null && author !== null && year !== null && isNamedAfter(slashed(file), author, year),
    // The report for 2022 before the one that came out in 2022.
    (file) => describes(reference, { ...file, published: file.period ? null : file.published }),
    (file) => describes(reference, file),
  ]
  const found = tests.map((test) => works.filter(test)).find((matching) => matching.length > 0) ?? []
  return found.length === 1 ? (found[0] ?? null) : null
}

/** The files that share most words with a reference, for the user to choose from. */
export function candidatesFor({ entry, label }: Reference, files: LibraryWork[]): string[] {
  return closestTo(entry ?? label, files, MOST_CANDIDATES, identityOf).map(({ source }) => source)
}

function identityOf({ title, documentKind, period, published, authors, source }: LibraryWork): string {
  return [title, documentKind, period, published, ...authors, basename(source).replace(/\.\w+$/, '')]
    .filter(Boolean)
    .join('\n')
}

/**
 * Whether a note such as "the committee's minutes of 14 May" fits a file. Its identity must have every word, or every
 * name and half the words of a note that is a sentence, and no other date. A wrong file would accuse a true claim.
 */
function describes({ entry, url, doi, path, isRemark }: Reference, file: LibraryWork): boolean {
  if (entry === null || (url ?? doi ?? path) !== null) return false
  const [description, identity] = [entry.replace(POINTER, ''), identityOf(file)]
  const held = new Set(stemsOf(identity))
  const terms = termsOf(description)
  const words = terms.filter(({ word }) => /\p{L}/u.test(word) && !monthCalled(word)?.english)
  const lacking = words.filter(({ stem }) => !held.has(stem))
  const shared = words.length - lacking.length
  const fits = isRemark
    ? shared >= Math.max(2, lacking.length) && !lacking.some(({ isName }) => isName)
    : shared > 0 && lacking.length === 0 && terms.length > 1
  return fits && (yearsIn(identity).length === 0 ? shared > 1 : unmatchedFigures(description, [identity]).length === 0)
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
