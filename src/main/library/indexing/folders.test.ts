import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { watchFolder } from '@testing/library'
import { makeFolder, openFootnote } from '@testing/workspace'
import type { FolderFile } from '../../store/library/folders'
import { FILES_AT_ONCE } from '../files/file-reader'
import { ReadQueue } from './read-queue'

const PATIENTLY = { timeout: 20_000 }

test('follows files as they are added, edited, moved and deleted, and old citations still open', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({ 'fare.txt': 'The ferry fare is 4 pounds.' })
  const library = await watchFolder(footnote, folder)
  const [citation] = (await footnote.research('What is the ferry fare?', { folder })).report.citations
  const { source, snapshotId } = citation!
  const original = () => footnote.workspace.call('findOriginal', { source, snapshotId })
  expect(await original()).toEqual({ state: 'same' })

  mkdirSync(join(folder, 'old/2024'), { recursive: true })
  renameSync(source, join(folder, 'old/2024/fare.txt'))
  await library.shows({ 'old/2024/fare.txt': 'read' })
  expect(await original()).toEqual({ state: 'moved', to: join(folder, 'old/2024/fare.txt') })

  writeFileSync(join(folder, 'old/2024/fare.txt'), 'The ferry fare is 5 pounds.')
  await expect.poll(() => library.search('fare'), PATIENTLY).toEqual(['The ferry fare is 5 pounds.'])
  expect(await original()).toEqual({ state: 'gone' })

  rmSync(join(folder, 'old'), { recursive: true })
  writeFileSync(source, 'The ferry fare is 6 pounds.')
  await library.shows({ 'fare.txt': 'read' })
  expect(await original()).toEqual({ state: 'changed' })
  expect((await footnote.workspace.call('getSnapshot', { snapshotId })).text).toBe('The ferry fare is 4 pounds.')
})

test('a pause outlasts a restart, a run meanwhile names what it lacks, and indexing then goes on', async () => {
  const first = openFootnote()
  const folder = makeFolder({ 'heron.txt': 'The heron nests in alder trees.' })
  await (await watchFolder(first, folder)).shows({ 'heron.txt': 'read' })
  await first.workspace.call('pauseIndexing', { folder, isPaused: true })
  await first.workspace.close()
  writeFileSync(join(folder, 'otter.txt'), 'The otter nests in river banks.')

  const second = openFootnote({ home: first.host.home })
  const library = await watchFolder(second, folder)
  const { status, report } = await second.research('Where does the heron nest?', { folder })
  expect(status).toBe('partial')
  expect(report.notes).toEqual([expect.stringMatching(/^1 file had not been indexed yet \(otter\.txt\)/)])
  expect(report.coverage.map(({ state }) => state)).toEqual(['cited', 'skipped'])
  expect(await second.workspace.call('listFolders', undefined)).toMatchObject([
    { activity: 'paused', files: { done: 1, total: 2 } },
  ])

  await second.workspace.call('pauseIndexing', { folder, isPaused: false })
  await library.shows({ 'heron.txt': 'read', 'otter.txt': 'read' })
})

test('a thread sees only its own folder, and only the files that were picked', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({ 'a.txt': 'The ferry fare is 4 pounds.', 'b.txt': 'The ferry fare rose to 5 pounds.' })
  const other = makeFolder({ 'c.txt': 'The ferry fare is 9 euros.' })
  await footnote.research('What is the ferry fare?', { folder: other })

  const picked = [join(folder, 'b.txt'), join(other, 'c.txt')]
  const { report, threadId } = await footnote.research('What is the ferry fare?', { folder, picked })
  expect(report.citations.map(({ name }) => name)).toEqual(['b.txt'])
  expect(report.coverage.map(({ state }) => state).toSorted()).toEqual(['cited', 'unreadable'])
  expect(await footnote.workspace.call('getThread', { threadId })).toMatchObject({ folder, picked })
})

test('a folder that goes away keeps its index', async () => {
  const footnote = openFootnote()
  const drive = makeFolder({ 'papers/heron.txt': 'The heron nests in alder trees.' })
  const library = await watchFolder(footnote, join(drive, 'papers'))
  await library.shows({ 'heron.txt': 'read' })

  renameSync(join(drive, 'papers'), join(drive, 'elsewhere'))
  await expect
    .poll(() => footnote.workspace.call('listFolders', undefined), PATIENTLY)
    .toMatchObject([{ activity: 'unavailable', problem: expect.stringMatching(/does not exist/) }])
  expect(await library.search('heron')).toHaveLength(1)
})

test('a date in the far future is no obstacle', async () => {
  const folder = makeFolder({ 'heron.txt': 'The heron nests in alder trees.' })
  utimesSync(join(folder, 'heron.txt'), 1e10, 1e10)
  await (await watchFolder(openFootnote(), folder)).shows({ 'heron.txt': 'read' })
})

test('a file whose reading was cut off by a pause is read, however soon indexing goes on', async () => {
  const files = [{ path: 'a', fingerprint: '1' }] as FolderFile[]
  const queue = new ReadQueue()
  queue.replace(files)
  const paused = queue.drain(() => Promise.reject(new Error('Paused')))
  queue.replace(files)
  await expect(paused).rejects.toThrow('Paused')
  expect(queue.size).toBe(1)
})

test('the queue reads only what a run waits for, and then the newest', async () => {
  const files = Array.from({ length: FILES_AT_ONCE + 3 }, (_, day) => ({
    path: `${day}`,
    fingerprint: '1',
    modifiedAt: new Date(2020, 0, day + 1).toISOString(),
  }))
  const queue = new ReadQueue()
  const reservation = queue.reserve()
  queue.replace(files as FolderFile[])
  const order: string[] = []
  const drained = queue.drain(({ path }) => Promise.resolve(order.push(path)))
  reservation.allow(new Set(['2']))
  await setImmediate()
  expect(order).toEqual(['2'])

  reservation.release()
  await drained
  const others = files.map(({ path }) => path).filter((path) => path !== '2')
  expect(order).toEqual(['2', ...others.toReversed()])
})

test('a large folder that is suddenly empty, as an unmounted drive is, keeps its index', async () => {
  const footnote = openFootnote()
  const names = Array.from({ length: 11 }, (_, number) => `papers/${number}.txt`)
  const folder = makeFolder(Object.fromEntries(names.map((name) => [name, 'The heron nests in alder trees.'])))
  const library = await watchFolder(footnote, folder)
  await library.shows(Object.fromEntries(names.map((name) => [name, 'read'])))

  renameSync(join(folder, 'papers'), join(makeFolder(), 'papers'))
  await expect
    .poll(() => footnote.workspace.call('listFolders', undefined), PATIENTLY)
    .toMatchObject([{ activity: 'unavailable', files: { total: 11 } }])
})
