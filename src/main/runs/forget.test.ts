import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { filesHolding, watchFolder } from '@testing/library'
import { cooperate } from '@testing/cooperative-model'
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
  await footnote.workspace.call('rereadFile', { path })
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
