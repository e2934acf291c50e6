import { spawnSync } from 'node:child_process'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { filesHolding, watchFolder } from '@testing/library'
import { cooperate, evidenceIn } from '@testing/cooperative-model'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

/** In no other word, and long enough that the index's prefix compression leaves most of it. */
const SECRET = 'zqxwvkjhgf'
const FERRY = { 'ferry.txt': 'The ferry fare is 4 pounds, and has not changed since the pier was rebuilt.' }
const DIARY = { 'diary.txt': `The safe opens with the word 9${SECRET} and no other.` }

test('deleting a thread leaves no byte of its files, in any table, index or log', async () => {
  const model = await startModel(cooperate)
  const footnote = openFootnote({ env: model.env })
  const { home } = footnote.host
  const kept = await footnote.research('What is the ferry fare?', { folder: makeFolder(FERRY) })
  const dropped = makeFolder({ 'note.txt': `The safe is behind the ${SECRET} painting.` })
  const { threadId } = await footnote.research('Which word opens the safe?', {
    folder: makeFolder(DIARY),
    files: [join(dropped, 'note.txt')],
  })
  writeFileSync(join(home, 'footnote.db.version-1.backup'), SECRET)
  expect(filesHolding(home, SECRET).length).toBeGreaterThan(3)

  await footnote.workspace.call('deleteThread', { threadId })

  expect(filesHolding(home, SECRET)).toEqual([])
  const { snapshotId } = kept.report.citations[0]!
  expect((await footnote.workspace.call('getSnapshot', { snapshotId })).text).toBe(FERRY['ferry.txt'])
})

test('a forgotten file leaves the threads that only read it, and stays out until it is restored', async () => {
  const model = await startModel(cooperate)
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({ ...FERRY, ...DIARY })
  const library = await watchFolder(footnote, folder)
  const citing = await footnote.research('Which word opens the safe?', { folder })
  const reading = await footnote.research('What is the ferry fare?', { folder })
  const path = join(folder, 'diary.txt')

  const { keptBy } = await footnote.workspace.call('forgetFile', { path })
  expect(keptBy.map(({ threadId }) => threadId)).toEqual([citing.threadId])
  expect(await library.search('safe')).toEqual([])

  await footnote.workspace.call('deleteThread', citing)
  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])
  expect((await footnote.watch(reading.runId)).report).toEqual(reading.report)

  writeFileSync(path, 'The safe is empty now.')
  writeFileSync(join(folder, 'new.txt'), 'A new file.')
  await library.shows({ 'diary.txt': 'forgotten', 'ferry.txt': 'read', 'new.txt': 'read' })
  const renamed = join(folder, 'journal.txt')
  renameSync(path, renamed)
  await library.shows({ 'ferry.txt': 'read', 'journal.txt': 'forgotten', 'new.txt': 'read' })
  await footnote.workspace.call('rereadFile', { path: renamed })
  await expect.poll(() => library.search('safe'), { timeout: 20_000 }).toEqual(['The safe is empty now.'])
})

test('removing a folder erases a long document, and keeps what a thread cites', async () => {
  const footnote = openFootnote()
  const long = Array.from({ length: 400 }, (_, part) => `# Part ${part}\n\nThe word is ${part}${SECRET}.`).join('\n\n')
  const folder = makeFolder({ ...FERRY, 'long.md': long })
  await footnote.workspace.call('addFolder', { folder })
  const { threadId, report } = await footnote.research('What is the ferry fare?', { folder })

  expect(await footnote.workspace.call('removeFolder', { folder })).toMatchObject({ keptBy: [{ threadId }] })

  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])
  expect(await footnote.workspace.call('listFolders', undefined)).toEqual([])
  await expect(footnote.workspace.call('getSnapshot', report.citations[0]!)).resolves.toMatchObject({ format: 'text' })
})

test('forgetting follows a file that was renamed, into the notes that were taken from it', async () => {
  const model = await startModel()
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({ 'diary.txt': `The ferry fare is ${SECRET}, I hear.`, ...FERRY })
  model.script = (request) => {
    if (request.role !== 'writer') return undefined
    const { alias } = evidenceIn(request).find(({ quote }) => quote.includes('pounds'))!
    return { text: `The fare is 4 pounds [${alias}].` }
  }
  const library = await watchFolder(footnote, folder)
  const { runId, timeline, report } = await footnote.research('What is the ferry fare?', { folder })
  expect(JSON.stringify(timeline)).toContain(SECRET)
  renameSync(join(folder, 'diary.txt'), join(folder, 'old.txt'))
  await library.shows({ 'ferry.txt': 'read', 'old.txt': 'read' })

  expect(await footnote.workspace.call('forgetFile', { path: join(folder, 'old.txt') })).toMatchObject({ keptBy: [] })

  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])
  expect((await footnote.watch(runId)).report).toEqual(report)
})

test('a subfolder, or a folder that was dropped on a thread, is forgotten whole', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({ ...FERRY, 'own/diary.txt': DIARY['diary.txt'], 'owned.txt': 'The pier is ours.' })
  const dropped = makeFolder({ 'deep/note.txt': `The safe is behind the ${SECRET} painting.` })
  await footnote.research('What is the ferry fare?', { folder, files: [dropped] })

  for (const path of [join(folder, 'own'), dropped]) await footnote.workspace.call('forgetFile', { path })

  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])
  const files = await footnote.workspace.call('listFiles', { folder })
  expect(files.map(({ state }) => state)).toEqual(['read', 'forgotten', 'read'])
})

test('a file that is forgotten while it is being stored leaves nothing, and indexing goes on', async () => {
  const footnote = openFootnote()
  const long = Array.from({ length: 1500 }, (_, part) => `# Part ${part}\n\nThe word is ${SECRET}.`).join('\n\n')
  const folder = makeFolder({ 'long.md': long })
  const library = await watchFolder(footnote, folder)
  while (!(await library.files())[0]?.snapshotId) await setTimeout(1)

  await footnote.workspace.call('forgetFile', { path: join(folder, 'long.md') })

  await expect
    .poll(() => footnote.workspace.call('listFolders', undefined), { timeout: 20_000 })
    .toMatchObject([{ activity: 'idle', problem: null }])
  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])
})

test('what a crash left of a copy, or of an erasure, goes at the next start', async () => {
  const first = openFootnote()
  const { home } = first.host
  const folder = makeFolder(DIARY)
  await (await watchFolder(first, folder)).shows({ 'diary.txt': 'read' })
  const removal = first.workspace.call('removeFolder', { folder }).catch(() => 'cut short')
  await first.workspace.close()
  expect(await removal).toBe('cut short')
  const deadProcess = spawnSync(process.execPath, ['--version']).pid
  new Sqlite(join(home, 'footnote.db')).exec(`INSERT INTO own_blobs VALUES ('${'ab'.repeat(32)}')`).close()
  for (const name of [`incoming/${deadProcess}-1`, `ab/${'ab'.repeat(32)}`]) {
    mkdirSync(dirname(join(home, 'snapshots', name)), { recursive: true })
    writeFileSync(join(home, 'snapshots', name), SECRET)
  }

  openFootnote({ home }).workspace.watchLibrary(() => undefined)

  await expect.poll(() => filesHolding(home, SECRET), { timeout: 5_000 }).toEqual([])
})
