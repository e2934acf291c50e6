import type { LibraryFile } from '@shared/library'
import { FILE_STATES, type FileState } from './file-states'
import { fold } from './words'

export interface Filter {
  /** Each must occur in the name, title, authors, year, DOI or citation key. */
  words: string
  state: FileState | null
  format: string | null
}

export const NO_FILTER: Filter = { words: '', state: null, format: null }

/** The other formats go by their initials. */
const FORMAT_NAMES: Record<string, string> = { bibtex: 'BibTeX', image: 'Image', markdown: 'Markdown', text: 'Text' }

const SORT_VALUES = {
  name: ({ name }) => name,
  title: titleOf,
  authors: ({ authors }) => (authors[0] === undefined ? null : familyNameOf(authors[0])),
  year: ({ published }) => published,
  format: formatOf,
  pages: ({ pageCount }) => pageCount || null,
  state: ({ state }) => FILE_STATES.indexOf(state),
} satisfies Record<string, (file: LibraryFile) => string | number | null>

export interface Order {
  by: keyof typeof SORT_VALUES
  isDescending: boolean
}

export function titleOf({ title, name }: LibraryFile): string {
  return title ?? name
}

export function formatOf({ format }: LibraryFile): string | null {
  return format && (FORMAT_NAMES[format] ?? format.toUpperCase())
}

/** "Curie", "Curie and Meitner", "Curie et al." */
export function describeAuthors(authors: string[]): string {
  const names = authors.slice(0, 2).map(familyNameOf)
  return authors.length > 2 ? `${names[0]} et al.` : names.join(' and ')
}

export function filterFiles(files: LibraryFile[], { words, state, format }: Filter): LibraryFile[] {
  const wanted = fold(words).split(/\s+/).filter(Boolean)
  return files.filter((file) => {
    if ((state !== null && file.state !== state) || (format !== null && formatOf(file) !== format)) return false
    if (wanted.length === 0) return true
    const known = fold([file.name, file.title, ...file.authors, file.published, file.doi, file.citationKey].join(' '))
    return wanted.every((word) => known.includes(word))
  })
}

/** Files without the value go last either way, and equals keep their order. */
export function sortFiles(files: LibraryFile[], { by, isDescending }: Order): LibraryFile[] {
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'base' })
  return files
    .map((file) => ({ file, value: SORT_VALUES[by](file) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null)
      return compare(String(a), String(b)) * (isDescending ? -1 : 1)
    })
    .map(({ file }) => file)
}

export function tally<Key>(files: LibraryFile[], keyOf: (file: LibraryFile) => Key | null): Map<Key, number> {
  const counts = new Map<Key, number>()
  for (const key of files.map(keyOf)) if (key !== null) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

function familyNameOf(author: string): string {
  return (author.includes(',') ? author.split(',')[0] : author.split(' ').at(-1)) ?? author
}
