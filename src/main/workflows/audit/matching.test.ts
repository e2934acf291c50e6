import { resolve } from 'node:path'
import { expect, it } from 'vitest'
import { NO_REFERENCE, type Reference } from '../../documents/cited/types'
import { namesOtherTitle } from './look-up-reference'
import { findInLibrary, type LibraryWork } from './match-library'

const file = (name: string, details: Partial<LibraryWork> = {}): LibraryWork => ({
  source: resolve('/library', name),
  title: name,
  authors: [],
  published: null,
  doi: null,
  citationKey: null,
  ...details,
})
const SHELF = [
  file('a/notes.md'),
  file('b/notes.md'),
  file('tides.pdf', {
    title: 'Tides of the south coast',
    authors: ['Jane Roe'],
    published: '2020-05-01',
    doi: '10.1/T',
    citationKey: 'roe20',
  }),
  file('Doe2019.pdf'),
  file('weirs.docx', { title: 'Weirs and their keepers', authors: ['Ann Poe'] }),
  file('weirs.pptx', { title: 'Weirs and their keepers' }),
  file('m1.md', { title: 'Harbour Committee', documentKind: 'Minutes', published: '2025-05-14' }),
  file('m2.md', { title: 'Harbour Committee', documentKind: 'Minutes', published: '2025-06-11' }),
  file('r1.pdf', { authors: ['Acme'], documentKind: 'Annual report', period: 'fiscal 2021', published: '2022-02-01' }),
  file('r2.pdf', { authors: ['Acme'], documentKind: 'Annual report', period: 'fiscal 2022', published: '2023-02-01' }),
  file('works.bib', { title: 'A history of sluices' }),
]

it.each<[Partial<Reference>, string | null]>([
  [{ path: 'notes.md' }, 'a/notes.md'],
  [{ path: 'b/notes.md' }, 'b/notes.md'],
  [{ path: 'elsewhere/notes.md' }, null],
  [{ path: 'C:/papers/tides.pdf' }, 'tides.pdf'],
  [{ citationKey: 'roe20' }, 'tides.pdf'],
  [{ doi: '10.1/t' }, 'tides.pdf'],
  [{ entry: 'Anon. Tides of the South Coast. 1999.' }, 'tides.pdf'],
  [{ author: 'Roe', year: '2020' }, 'tides.pdf'],
  [{ author: 'Roe', year: '2020', entry: 'Roe, J. (2020). Granary vermin.' }, null],
  [{ author: 'Doe', year: '2019' }, 'Doe2019.pdf'],
  [{ entry: 'Poe, A. (2023). Weirs and their keepers.' }, 'weirs.docx'],
  [{ entry: 'Weirs and their keepers.' }, null],
  [{ entry: 'The committee’s minutes of 14 May, p. 2.' }, 'm1.md'],
  [{ entry: 'The vote is in the committee’s minutes of June 2025.', isRemark: true }, 'm2.md'],
  [{ entry: 'The committee’s minutes.' }, null],
  [{ entry: 'The committee’s minutes of 9 July.' }, null],
  [{ entry: 'Acme’s annual report for 2022' }, 'r2.pdf'],
  [{ entry: 'Zenith annual report, 2022' }, null],
  [{ entry: 'A history of sluices' }, null],
])('%o means %s', (reference, name) => {
  const found = findInLibrary({ ...NO_REFERENCE, label: '', ...reference }, SHELF, resolve('/library/a/draft.md'))
  expect(found?.source ?? null).toBe(name && resolve('/library', name))
})

it.each([
  ['Roe, J. (2020). Tides of the south coast. Coastal Studies, 4(2).', false],
  ['Roe J. TIDES OF THE SOUTH-COAST. 2020.', false],
  ['J. Roe, Proceedings of the Royal Coastal Society 12, 345 (2020).', false],
  ['https://doi.org/10.1234/vermin-and-granary-losses', false],
  ['Roe, J. (2020). Vermin and losses in old granaries.', true],
  ['Roe, J. (2020). Vermin And Granary Losses. Coastal Studies.', true],
  ['Doe, K. (2018). Vermin And Granary Losses.', true],
])('“%s” names another title: %s', (entry, isOther) => {
  const work = {
    title: 'Tides of the south coast: measurements from eleven harbours',
    authors: ['Jane Roe'],
    year: 2020,
  }
  expect(namesOtherTitle(entry, work)).toBe(isOther)
})
