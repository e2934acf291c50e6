import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { FolderStatus, LibraryFile } from '@shared/contract/library'
import { filterFiles, NO_FILTER, sortFiles } from './files/arrange'
import { parseDetails } from './files/details-dialog'
import { fromFirstMatch, markWords } from './hits'
import { describeActivity } from './library-store'

function fileOf(name: string, rest: Partial<LibraryFile> = {}): LibraryFile {
  const details = {
    title: null,
    authors: [],
    kind: null,
    period: null,
    published: null,
    doi: null,
    citationKey: null,
    isCorrected: false,
  }
  const saved = { size: 1, modifiedAt: null, snapshotId: name, format: 'pdf', pageCount: 0 }
  return { path: `/notes/${name}`, name, state: 'read', reason: null, ...saved, ...details, ...rest }
}

const files = [
  fileOf('part 10.pdf', { published: '2019', title: 'Über Bienen' }),
  fileOf('part 2.md', { format: 'markdown', published: '2021-03-04' }),
  fileOf('Part 1.pdf', { state: 'locked' }),
]
const namesOf = (list: LibraryFile[]) => list.map(({ name }) => name)

test('filters combine, and go by any known word, whatever its accents', () => {
  expect(namesOf(filterFiles(files, { ...NO_FILTER, words: ' uber 2019 ' }))).toEqual(['part 10.pdf'])
  expect(namesOf(filterFiles(files, { words: 'part', state: 'read', format: 'Markdown' }))).toEqual(['part 2.md'])
})

test('names sort by their numbers, and files without the value go last either way', () => {
  expect(namesOf(sortFiles(files, { by: 'name', isDescending: false }))).toEqual([
    'Part 1.pdf',
    'part 2.md',
    'part 10.pdf',
  ])
  expect(namesOf(sortFiles(files, { by: 'year', isDescending: true }))).toEqual([
    'part 2.md',
    'part 10.pdf',
    'Part 1.pdf',
  ])
  expect(sortFiles(files, { by: 'year', isDescending: false }).at(-1)?.name).toBe('Part 1.pdf')
})

test.each([
  ['The hives of the Café produced honey.', 'what does the cafe hive produce', ['hives', 'Café', 'produced']],
  ['To be, or not', 'to be', ['To', 'be']],
  ['東京の人口は多い。', '人口', ['人口']],
  ['It cost (about) 412.', '(412) .*', ['412']],
])('in %j, the query %j marks its words', (text, query, marked) => {
  expect(markWords(text, query).flatMap((piece) => (piece.isMatch ? [piece.text] : []))).toEqual(marked)
})

test('marking never changes the text', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (text, query) => {
      expect(
        markWords(text, query)
          .map((piece) => piece.text)
          .join(''),
      ).toBe(text)
    }),
  )
})

test('a late match is brought into sight', () => {
  expect(fromFirstMatch(markWords('One two three four honey.', 'honey'), 9)[0]?.text).toBe('…four ')
  expect(fromFirstMatch(markWords('Heath | wax\nOrchard | honey', 'honey'), 50)[0]?.text).toBe('Orchard | ')
})

test('typed details are tidied, and a wrong one is explained', () => {
  const typed = {
    kind: ' ',
    period: 'fiscal 1910 ',
    title: ' ',
    authors: 'Curie, Marie; Lise Meitner; ',
    published: '1911',
    doi: 'https://doi.org/10.1000/a',
  }
  expect(parseDetails(typed)).toEqual({
    title: null,
    authors: ['Curie, Marie', 'Lise Meitner'],
    kind: null,
    period: 'fiscal 1910',
    published: '1911',
    doi: '10.1000/a',
  })
  expect(() => parseDetails({ ...typed, published: '11' })).toThrow('four digits')
})

test.each([
  ['reading', 3, 'Reading 3 of 1,200 files'],
  ['embedding', 1200, 'Embedding 2 of 1,100 files'],
  ['paused', 1200, 'Paused after embedding 2 of 1,100 files'],
] as const)('a folder that is %s says how far it is', (activity, done, words) => {
  const progress = { files: { done, total: 1200 }, embedded: { done: 2, total: 1100 } }
  expect(describeActivity({ folder: '/notes', problem: null, activity, ...progress } satisfies FolderStatus)).toBe(
    words,
  )
})
