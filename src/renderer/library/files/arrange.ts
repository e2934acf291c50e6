import { Check, CircleAlert, CircleDashed, CircleMinus, EyeOff, Lock, type LucideIcon } from 'lucide-react'
import type { LibraryFile } from '@shared/contract/library'
import { parseName } from '@shared/format/names'
import { withWords } from '../../find/matches'
import { sortBy, type SortKey } from '../../ui/sort'

export type FileState = LibraryFile['state']

/** In the order of the filters, and of a list sorted by state. */
export const FILE_STATES: readonly FileState[] = ['read', 'waiting', 'locked', 'unreadable', 'skipped', 'forgotten']

export const STATE_LOOKS: Record<FileState, { icon: LucideIcon; words: string }> = {
  // Not "Read", which in a list of papers says that the user has read it.
  read: { icon: Check, words: 'Ready' },
  waiting: { icon: CircleDashed, words: 'Waiting' },
  locked: { icon: Lock, words: 'Locked' },
  unreadable: { icon: CircleAlert, words: 'Unreadable' },
  skipped: { icon: CircleMinus, words: 'Skipped' },
  forgotten: { icon: EyeOff, words: 'Forgotten' },
}

/** Only what has text, or is about to, can be researched. */
export function isPickable({ state }: LibraryFile): boolean {
  return state === 'read' || state === 'waiting'
}

/** What the files can be kept to, with the values that a file has. */
export const FACETS = {
  tag: { label: 'Tag', all: 'All tags', valuesOf: ({ tags = [] }) => tags },
  kind: { label: 'Kind', all: 'All kinds', valuesOf: ({ kind }) => [kind ?? []].flat() },
  author: { label: 'Author', all: 'All authors', valuesOf: ({ authors }) => authors },
  year: { label: 'Year', all: 'All years', valuesOf: ({ published }) => [published?.slice(0, 4) ?? []].flat() },
  format: { label: 'Format', all: 'All formats', valuesOf: (file) => [formatOf(file) ?? []].flat() },
} satisfies Record<string, { label: string; all: string; valuesOf: (file: LibraryFile) => string[] }>
export type Facet = keyof typeof FACETS
export const FACET_NAMES = Object.keys(FACETS) as Facet[]

export interface Filter extends Partial<Record<Facet, string>> {
  /** Each must occur in the name, title, authors, kind, period, year, DOI, citation key or tags. */
  words: string
  state: FileState | null
}

export const NO_FILTER: Filter = { words: '', state: null }

/** The other formats go by their initials. */
const FORMAT_NAMES: Record<string, string> = {
  adoc: 'AsciiDoc',
  bibtex: 'BibTeX',
  image: 'Image',
  ipynb: 'Notebook',
  markdown: 'Markdown',
  org: 'Org',
  tex: 'LaTeX',
  text: 'Text',
}

const SORT_VALUES = {
  name: ({ name }) => name,
  title: titleOf,
  authors: ({ authors }) => (authors[0] === undefined ? null : parseName(authors[0]).family),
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

export function filterFiles(files: LibraryFile[], { words, state, ...facets }: Filter): LibraryFile[] {
  const fits = (file: LibraryFile, facet: Facet): boolean =>
    facets[facet] === undefined || FACETS[facet].valuesOf(file).includes(facets[facet])
  const kept = files.filter(
    (file) => (state === null || file.state === state) && FACET_NAMES.every((facet) => fits(file, facet)),
  )
  return withWords(kept, words, ({ name, title, authors, kind, period, published, doi, citationKey, tags = [] }) =>
    [name, title, ...authors, kind, period, published, doi, citationKey, ...tags].join(' '),
  )
}

export function sortFiles(files: LibraryFile[], { by, isDescending }: Order): LibraryFile[] {
  function keyOf(file: LibraryFile): SortKey | null {
    const value = SORT_VALUES[by](file)
    return value === null ? null : { text: String(value) }
  }
  return sortBy(files, keyOf, isDescending)
}

export function tally<Key>(files: LibraryFile[], keysOf: (file: LibraryFile) => Key[]): Map<Key, number> {
  const counts = new Map<Key, number>()
  for (const key of files.flatMap(keysOf)) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}
