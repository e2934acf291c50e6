import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { watchFolder } from '@testing/library'
import { makeFolder, openFootnote } from '@testing/workspace'

const BIB = String.raw`
@report{harbour2021, title = {Ferry Fares in the Outer Islands}, author = {{Harbour Board}}, year = 2021}
@report{tides2019, title = {Tides}, author = {{Tide Office}}, year = 2019, doi = {10.1000/tides}}
@report{piers2020, title = {Piers}, year = 2020, file = {:papers/scan 7.txt:Text}}
@report{one, title = {One}, file = {a/Full Text.txt}}
@report{two, title = {Two}, file = {b/Full Text.txt}}`

test('a .bib describes the files that it names, a correction overrides it, and citations carry both', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({
    'library.bib': BIB,
    'fares.md': '# Ferry fares in the outer islands\n\nThe night crossing costs 4 pounds.',
    'tides2019.txt': 'Spring tides reach five metres.',
    'scan 7.txt': 'The pier was rebuilt.',
    'Full Text.txt': 'It could be either.',
    'library.ris': 'TY  - RPRT\nTI  - Lights\nAU  - Light Office\nL1  - lamp.txt\nER  - ',
    'lamp.txt': 'The lighthouse burns paraffin.',
  })
  const library = await watchFolder(footnote, folder)
  const described = async () => Object.fromEntries((await library.files()).map((file) => [file.name, file]))
  const cite = async () => (await footnote.research('What does the night crossing cost?', { folder })).report.citations

  expect(await cite()).toMatchObject([{ citationKey: 'harbour2021', authors: ['Harbour Board'], published: '2021' }])
  expect(await described()).toMatchObject({
    'tides2019.txt': { citationKey: 'tides2019', title: 'Tides', doi: '10.1000/tides' },
    'scan 7.txt': { citationKey: 'piers2020' },
    'Full Text.txt': { citationKey: null },
    'library.bib': { citationKey: null },
  })

  // An entry need not have a key.
  const { report } = await footnote.research('What does the lighthouse burn?', { folder })
  expect(report.citations).toMatchObject([{ title: 'Lights', authors: ['Light Office'], citationKey: null }])

  const details = { title: 'Night fares', authors: [], published: '2022', doi: null }
  await footnote.workspace.call('correctDetails', { path: join(folder, 'fares.md'), details })
  renameSync(join(folder, 'fares.md'), join(folder, 'moved.md'))
  expect(await cite()).toMatchObject([{ ...details, name: 'moved.md', citationKey: 'harbour2021' }])
  writeFileSync(join(folder, 'moved.md'), '# Ferry fares in the outer islands\n\nThe night crossing costs 5 pounds.')
  expect(await cite()).toMatchObject([{ ...details, quote: 'The night crossing costs 5 pounds.' }])
  renameSync(join(folder, 'moved.md'), join(folder, 'again.md'))
  expect(await cite()).toMatchObject([{ ...details, name: 'again.md' }])

  await footnote.workspace.call('correctDetails', { path: join(folder, 'again.md'), details: null })
  expect((await described())['again.md']).toMatchObject({ published: '2021', isCorrected: false })
})
