import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { filesHolding } from '@testing/library'
import { makeFolder, openFootnote } from '@testing/workspace'

const DETAILS = { title: 'Zanzibar fares', authors: [], kind: 'Tariff', period: '2022', published: null, doi: null }
const FARES = 'The night crossing costs 4 pounds. Children travel free, and a bicycle costs one pound more.'
const EDITED = FARES.replace('4', '5')
const TIDES = 'Spring tides reach five metres at the pier, and the night boat then waits outside.'

/** A folder whose `a.md` has been corrected. */
async function corrected(text = FARES, others = {}) {
  const home = makeFolder()
  const footnote = openFootnote({ home })
  const folder = makeFolder({ 'a.md': text, 'keep.md': 'The ferry is blue.', ...others })
  const at = (name) => join(folder, name)
  const { workspace } = footnote
  /** Reads the folder as it is now, and names the files that have the correction. */
  const holders = async () => {
    await workspace.indexFolder(folder, () => undefined)
    const files = await workspace.call('listFiles', { folder })
    return files.filter(({ title }) => title === DETAILS.title).map(({ name }) => name)
  }
  await holders()
  const correct = (name, details) => workspace.call('correctDetails', { path: at(name), details })
  await correct('a.md', DETAILS)
  return {
    footnote,
    home,
    folder,
    at,
    holders,
    correct,
    put: (name, content) => writeFileSync(at(name), content),
    move: (from, to) => renameSync(at(from), at(to)),
  }
}

test('a different document at the path does not get it, and the first has it again when it comes back', async () => {
  const { put, holders } = await corrected()
  put('a.md', TIDES)
  expect(await holders()).toEqual([])
  put('b.md', FARES)
  expect(await holders()).toEqual(['b.md'])
})

test('next year’s report, in the same words, is a different document', async () => {
  const report = (year) => `Quay Ltd\n\nAnnual Report ${year}\n\n${FARES} ${TIDES}`
  const { put, holders } = await corrected(report(2021))
  put('a.md', report(2022))
  expect(await holders()).toEqual([])
})

test('it follows a swap of names, a new extension, and a rename with an edit', async () => {
  const { put, move, holders } = await corrected(FARES, { 'b.md': TIDES })
  move('a.md', 'c.md')
  move('b.md', 'a.md')
  move('c.md', 'b.md')
  expect(await holders()).toEqual(['b.md'])
  move('b.md', 'b.txt')
  expect(await holders()).toEqual(['b.txt'])
  move('b.txt', 'd.txt')
  put('d.txt', EDITED)
  expect(await holders()).toEqual(['d.txt'])
})

test('it outlasts a save that leaves the file empty for a while', async () => {
  const { put, holders } = await corrected()
  put('a.md', '')
  expect(await holders()).toEqual([])
  put('a.md', `${EDITED}\n\n${TIDES}`)
  expect(await holders()).toEqual(['a.md'])
})

test('an edited copy keeps it, and can then be corrected by itself', async () => {
  const { at, put, holders, correct } = await corrected()
  copyFileSync(at('a.md'), at('b.md'))
  await holders()
  put('a.md', EDITED)
  expect(await holders()).toEqual(['a.md', 'b.md'])
  await correct('a.md', { ...DETAILS, title: 'New fares' })
  expect(await holders()).toEqual(['b.md'])
})

test('once taken back, it does not return with an earlier version', async () => {
  const { put, holders, correct } = await corrected()
  put('a.md', EDITED)
  await holders()
  await correct('a.md', null)
  put('a.md', FARES)
  expect(await holders()).toEqual([])
})

test.each([
  ['is there', () => undefined],
  ['has been deleted', ({ at }) => rmSync(at('b.md'))],
  ['has been replaced', ({ put }) => put('b.md', TIDES)],
])('forgetting a renamed and edited file that %s erases it', async (_, change) => {
  const library = await corrected()
  const { footnote, home, at, put, move, holders } = library
  move('a.md', 'b.md')
  put('b.md', EDITED)
  expect(await holders()).toEqual(['b.md'])
  change(library)
  await holders()
  expect(filesHolding(home, 'Zanzibar')).not.toEqual([])
  await footnote.workspace.call('forgetFile', { path: at('b.md') })
  expect(filesHolding(home, 'Zanzibar')).toEqual([])
})

test('citations carry the kind and period: the user’s, else the document’s, else the file name’s', async () => {
  const { footnote, folder } = await corrected(FARES, {
    'b.md': `Quay Ltd\n\nAnnual Report 2021\n\n${TIDES}`,
    'QUAY_2023Q2_10Q.md': 'The lighthouse burns paraffin.',
  })
  const cite = async (question) => (await footnote.research(question, { folder })).report.citations[0]
  expect(await cite('What does the crossing cost?')).toMatchObject({ documentKind: 'Tariff', period: '2022' })
  expect(await cite('How high do spring tides reach?')).toMatchObject({ documentKind: 'Annual report', period: '2021' })
  expect(await cite('What does the lighthouse burn?')).toMatchObject({ period: 'second quarter of 2023' })
})
