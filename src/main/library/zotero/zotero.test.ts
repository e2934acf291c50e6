import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { USUAL_EXPORT } from '@shared/contract/export'
import { calls } from '@shared/contract/ipc'
import { sourceOfCollection, zoteroLinkTo } from '@shared/contract/zotero'
import { filesHolding } from '@testing/library'
import { makePdf } from '@testing/pdf'
import { makeFolder, openFootnote } from '@testing/workspace'
import { keyOfItem, ZoteroLibrary } from '@testing/zotero'
import { findIn } from '../search/find'
import { readZotero } from '../../documents/zotero/read'
import { findZotero } from '../../frontends/cli/lookup'
import type { Workspace } from '../../workspace/types'
import { baseFolderOf, findDataFolder } from './profiles'

const SECRET = 'zqxwvkjhgf'
const FARE = 'The ferry fare is 4 pounds each way.'

function openZotero(folder = makeFolder()): ZoteroLibrary {
  const zotero = new ZoteroLibrary(folder)
  onTestFinished(() => zotero.db.close())
  return zotero
}

const read = ({ folder }: ZoteroLibrary, scope: string | null) => readZotero({ folder, scratch: makeFolder(), scope })

const prefs = (values: Record<string, string>): string =>
  Object.entries(values)
    .map(([name, value]) => `user_pref("extensions.zotero.${name}", ${JSON.stringify(value)});\n`)
    .join('')

test('the data folder is the default one, unless a profile names another', async () => {
  const [own, base] = [makeFolder({ 'zotero.sqlite': '' }), makeFolder()]
  const plain = makeFolder({ 'Zotero/zotero.sqlite': '' })
  const moved = makeFolder({
    'Zotero/zotero.sqlite': '',
    'Library/Application Support/Zotero/Profiles/a.default/prefs.js': prefs({ baseAttachmentPath: base, dataDir: own }),
  })
  expect(await findDataFolder({ HOME: plain })).toBe(join(plain, 'Zotero'))
  expect(await findDataFolder({ HOME: moved })).toBe(own)
  expect(await baseFolderOf(own, { HOME: moved })).toBe(base)
  expect(await findDataFolder({ HOME: base })).toBeNull()
})

test('collections count their subcollections and not the trash, and are found by name', async () => {
  const zotero = openZotero()
  const thesis = zotero.addCollection('Thesis')
  const [methods, old] = [zotero.addCollection('Methods', thesis), zotero.addCollection('Old', thesis)]
  const library = zotero.addGroup(77, 'Lab')
  zotero.addItem({ library, collection: zotero.addCollection('Methods', null, library) })
  zotero.addNote(zotero.addItem({ collection: methods }), 'A child is no item of the list.')
  zotero.addItem({ collection: zotero.addCollection('Under the old', old) })
  zotero.insert('deletedCollections', { collectionID: old })
  zotero.insert('deletedItems', { itemID: zotero.addItem({ collection: thesis }) })

  const outcome = await read(zotero, null)
  const collections = outcome.ok ? outcome.collections : []
  expect(collections.map(({ names, itemCount }) => [names.join('/'), itemCount])).toEqual([
    ['My Library', 2],
    ['My Library/Thesis', 1],
    ['My Library/Thesis/Methods', 1],
    ['Lab', 1],
    ['Lab/Methods', 1],
  ])
  expect(await read(zotero, `library/collections/${keyOfItem(old)}`)).toMatchObject({
    reason: expect.stringContaining('trash'),
  })

  const workspace = { call: () => Promise.resolve({ folder: '/z', collections }) } as unknown as Workspace
  const named = async (...collection: string[]) =>
    (await findZotero(workspace, { zotero: '/z', ...(collection[0] && { collection }) })).map(({ name }) => name)
  expect(await named()).toEqual(['My Library', 'Lab'])
  expect(await named('thesis/methods', 'Lab/Methods')).toEqual(['Thesis › Methods', 'Lab › Methods'])
  await expect(named('Methods')).rejects.toThrow(/Several.*“Lab\/Methods”/)
  await expect(named('Old')).rejects.toThrow('No Zotero collection is called “Old”')
})

test.each([
  [{ fields: { date: '2013-03-00 March 2013' } }, { published: '2013-03' }],
  [{ fields: { date: '0000-00-00 soon' } }, { published: null }],
  [{ fields: { title: 'On <i>E. coli</i> at x < 3' } }, { title: 'On E. coli at x < 3' }],
  [{ fields: { extra: 'DOI: 10.1000/a1\nCitation Key: old' } }, { doi: '10.1000/a1', citationKey: 'old' }],
  [
    { type: 'bookSection', fields: { bookTitle: 'Ports' } },
    { container: 'Ports', kind: 'Book section' },
  ],
  [{ authors: [['Author', 'First']], editors: [['Editor', 'One']] }, { authors: ['Author, First'] }],
  [{ editors: [['Editor', 'One']] }, { authors: ['Editor, One'] }],
])('details: %j', async (item, details) => {
  const zotero = openZotero()
  zotero.addItem(item)
  expect(await read(zotero, 'library')).toMatchObject({ works: [{ texts: [{ details }] }] })
})

test('in a group, others’ notes and highlights are not the user’s, and no file is linked', async () => {
  const zotero = openZotero()
  const item = zotero.addItem({ library: zotero.addGroup(77, 'Lab') })
  const file = zotero.storeFile(item, 'a.pdf')
  zotero.linkFile(item, `/${SECRET}.txt`)
  for (const itemID of [zotero.addNote(item, SECRET), zotero.highlight(file, { text: SECRET })])
    zotero.insert('groupItems', { itemID, createdByUserID: 2 })
  zotero.insert('groupItems', { itemID: zotero.addNote(item, 'My own.'), createdByUserID: 1 })
  const listed = JSON.stringify(await read(zotero, 'groups/77'))
  expect(listed).toContain('My own.')
  expect(listed).toContain(`groups/77/items/${keyOfItem(file)}`)
  expect(listed).not.toContain(SECRET)
})

test('only an item and a page make a link to Zotero', () => {
  const linkTo = (item: string, page: unknown) => zoteroLinkTo(calls.openInZotero.input.parse({ item, page }))
  expect(linkTo('groups/7/items/ABCD2345', 3)).toBe('zotero://open-pdf/groups/7/items/ABCD2345?page=3')
  expect(linkTo('library/items/ABCD2345', null)).toBe('zotero://select/library/items/ABCD2345')
  expect(() => linkTo('library/items/ABCD2345/../x', 1)).toThrow('not a Zotero item')
})

test('a collection of a running Zotero is read, cited, followed, kept apart and erased', async () => {
  const pdf = await makePdf(['Harbours shelter boats from the weather.', FARE])
  const base = makeFolder({ 'in/linked.txt': 'Tides turn twice a day.', 'full.txt': 'Gulls nest.', 'same.pdf': pdf })
  const HOME = makeFolder({ '.zotero/zotero/a.default/prefs.js': prefs({ baseAttachmentPath: base }) })
  const zotero = openZotero(join(HOME, 'Zotero'))
  const thesis = zotero.addCollection('Thesis')
  const collection = zotero.addCollection('Ferries', thesis)
  const fields = { title: 'Fares', date: '2020-05-00 May 2020', publicationTitle: 'Ports', DOI: '10.1000/f' }
  const authors = [['Van Author', 'First'], ['Harbour Watch']]
  const paper = zotero.addItem({ collection, fields: { ...fields, citationKey: 'fares20' }, authors, tags: ['sea'] })
  const file = zotero.storeFile(paper, 'paper.pdf', pdf)
  const mark = zotero.highlight(file, { text: '', comment: `Dear ${SECRET}`, page: 2, rects: [[70, 693, 300, 706]] })
  const note = zotero.addNote(paper, '<div><p>Ask the purser about <b>bicycles</b>.</p></div>')
  zotero.linkFile(paper, 'attachments:in/linked.txt')
  zotero.highlight(zotero.linkFile(paper, join(base, 'full.txt')), { text: 'Gulls nest.' })
  zotero.storeFile(
    zotero.addItem({ collection, fields: { title: 'Piers', abstractNote: 'Piers rot.' } }),
    '../lost.pdf',
  )
  zotero.addItem({ collection, fields: { title: 'Bare' } })
  const binned = zotero.addItem({ collection })
  zotero.storeFile(binned, 'binned.txt', FARE)
  for (const itemID of [binned, zotero.storeFile(paper, 'draft.txt', FARE)]) zotero.insert('deletedItems', { itemID })
  zotero.storeFile(zotero.addItem({}), 'unchosen.txt', 'The unchosen fare.')
  const onDisk = () => readdirSync(zotero.folder).map((name) => [name, statSync(join(zotero.folder, name)).mtimeMs])
  const before = onDisk()

  const footnote = openFootnote({ env: { HOME } })
  const { workspace, host } = footnote
  const { folder, collections } = await workspace.call('listZoteroCollections', { folder: null })
  const sources = [sourceOfCollection(folder, collections[1]!)]
  const { projectId } = await workspace.call('createProject', { name: 'Thesis' })
  await workspace.call('addProjectZotero', { projectId, sources })
  const { report, runId } = await footnote.research('What is the ferry fare?', { projectId })
  expect(Object.fromEntries(report.coverage.map(({ name, state }) => [name, state]))).toEqual({
    'paper.pdf': 'cited',
    'linked.txt': 'read',
    'full.txt': 'read',
    'lost.pdf': 'unreadable',
    'Piers (abstract only)': 'read',
    Bare: 'skipped',
    'Van Author & Harbour Watch - 2020 - Fares (your note)': 'read',
    'Van Author & Harbour Watch - 2020 - Fares (your highlights) K0000002': 'read',
    'Van Author & Harbour Watch - 2020 - Fares (your highlights) K0000006': 'read',
  })
  expect(JSON.stringify(report)).toContain('1 file could not be read')
  expect(onDisk()).toEqual(before)
  expect(filesHolding(host.home, 'unchosen')).toEqual([])

  const exported = async (format: 'csl-json' | 'pandoc') =>
    Buffer.from((await workspace.call('exportReport', { runId, format, options: USUAL_EXPORT })).content).toString()
  expect(await exported('pandoc')).toContain('[@fares20, p. 2]')
  expect(JSON.parse(await exported('csl-json'))).toEqual([
    {
      id: 'fares20',
      type: 'article-journal',
      title: 'Fares',
      author: [{ family: 'Van Author', given: 'First' }, { literal: 'Harbour Watch' }],
      'container-title': 'Ports',
      issued: { 'date-parts': [[2020, 5]] },
      DOI: '10.1000/f',
      keyword: 'sea',
    },
  ])

  const { snapshotId } = report.citations[0]!
  const { text, zoteroItem } = await workspace.call('getSnapshot', { snapshotId })
  const marked = async (id: string) =>
    (await workspace.call('listAnnotations', { snapshotId: id })).map(({ start, end }) => text.slice(start, end))
  expect(zoteroItem).toBe(`library/items/${keyOfItem(file)}`)
  expect(await marked(snapshotId)).toEqual([FARE])
  const other = await workspace.indexFolder({ sources: [{ kind: 'file', path: join(base, 'same.pdf') }] }, () => {})
  expect(await marked(other.corpus.snapshotIds[0]!)).toEqual([])

  const sync = () => workspace.indexFolder({ sources }, () => {})
  const found = async (words: string) => {
    const { corpus } = await sync()
    return findIn(corpus, words, corpus.snapshotIds).hits.map((hit) => corpus.documentOf(hit.snapshotId))
  }
  expect(await found('bicycles')).toMatchObject([{ title: 'Your note on “Fares”', authors: [], doi: null }])
  expect(await found(`Your comment: Dear ${SECRET}`)).toMatchObject([{ title: 'Your highlights in “Fares”' }])
  const [abstract] = await found('Piers rot')
  expect(abstract?.isSnippet).toBe(true)
  await workspace.call('forgetFile', { path: abstract!.source })
  expect(await found('Gulls nest')).toMatchObject([{ name: 'full.txt' }])
  const without = await workspace.indexFolder({ sources, tickedOut: [join(base, 'full.txt')] }, () => {})
  expect(findIn(without.corpus, 'Gulls nest', without.corpus.snapshotIds).total).toBe(0)
  await workspace.call('forgetFile', { path: join(base, 'full.txt') })
  expect(filesHolding(host.home, 'Gulls nest')).toEqual([])

  zotero.setField(paper, 'title', 'Fares again')
  for (const itemID of [mark, note]) zotero.insert('deletedItems', { itemID })
  expect(await found(FARE)).toMatchObject([{ title: 'Fares again', snapshotId }])
  expect([await marked(snapshotId), await found('bicycles'), await found('Piers rot')]).toEqual([[], [], []])

  zotero.db.exec('ALTER TABLE itemAttachments RENAME path TO location')
  await expect(sync()).rejects.toThrow(/cannot read this Zotero database \(no such column: path/)
  expect((await workspace.call('searchProject', { projectId, query: 'ferry', limit: 1 })).hits).toHaveLength(1)
  expect(workspace.viewOf(runId).report).toEqual(report)

  await workspace.call('deleteProject', { projectId })
  expect([SECRET, 'Harbour Watch'].flatMap((word) => filesHolding(host.home, word))).toEqual([])
})
