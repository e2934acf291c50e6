import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { contentsOf } from '@testing/releases/contents'
import { homeWithWork, savedCopiesIn } from '@testing/stored-work'
import { makeFolder, openFootnote } from '@testing/workspace'
import { restore } from './restore'
import { storeSettings } from './settings'

async function backedUp() {
  const work = await homeWithWork()
  const footnote = openFootnote({ home: work.home })
  await footnote.configure({ theme: 'dark' }, { brave: 'a-brave-key' })
  const db = new Sqlite(join(work.home, 'footnote.db'))
  storeSettings(db, { searxngUrl: 'https://me:hunter2@search.example' })
  db.close()
  const out = join(makeFolder(), 'work.footnote')
  const counts = await footnote.workspace.call('backUp', { out })
  return { ...work, footnote, out, counts }
}

test('a backup holds no MCP argument that is still in the database', async () => {
  const home = makeFolder()
  const { workspace } = openFootnote({ home })
  const db = new Sqlite(join(home, 'footnote.db'))
  const target = JSON.stringify({ type: 'stdio', command: 'notes', args: ['--token=hunter2'] })
  db.prepare("INSERT INTO mcp_servers (name, revision, target, has_secrets) VALUES ('notes', 'r', ?, 0)").run(target)
  db.close()
  const { out } = await workspace.call('backUp', { out: join(makeFolder(), 'work.footnote') })
  expect(readFileSync(out).includes('hunter2')).toBe(false)
})

async function threadsIn(home: string) {
  const { workspace } = openFootnote({ home })
  const threads = await workspace.call('listThreads', undefined)
  await workspace.close()
  return threads.map(({ threadId }) => threadId)
}

test('a backup is all of the work and none of the keys, on any other machine', async () => {
  const { footnote, home, folder, out, counts } = await backedUp()
  expect(counts).toEqual({ out, threads: 1, missingCopies: 0, bytes: statSync(out).size })
  expect(['a-brave-key', 'hunter2'].filter((secret) => readFileSync(out).includes(secret))).toEqual([])
  const { threads } = await contentsOf(footnote.workspace)
  rmSync(folder, { recursive: true })
  const other = join(makeFolder(), 'new')

  expect(await restore({ ...footnote.host, home: other }, out)).toEqual({
    threads: 1,
    missingCopies: 0,
    setAside: null,
  })

  const { workspace } = openFootnote({ home: other })
  expect((await contentsOf(workspace)).threads).toEqual(threads)
  expect(savedCopiesIn(other)).toEqual(savedCopiesIn(home))
  expect(await workspace.call('getSettings', undefined)).toMatchObject({
    settings: { theme: 'dark', searxngUrl: 'https://search.example' },
    savedKeys: [],
  })
  expect((await workspace.call('searchLibrary', { folder, query: 'fare', limit: 1 })).hits).toHaveLength(1)
  for (const thread of await workspace.call('listThreads', undefined)) await workspace.call('deleteThread', thread)
  expect(savedCopiesIn(other)).toEqual([])
})

test('a restore sets the present work aside whole, keeps the keys and Local only, and can be undone', async () => {
  const backup = await backedUp()
  const { home, host, threadId, folder } = await homeWithWork('Which word opens the safe?')
  const present = openFootnote({ home })
  await present.configure({ localOnly: true }, { tavily: 'a-tavily-key' })
  await present.workspace.close()
  rmSync(folder, { recursive: true })

  const { setAside } = await restore(host, backup.out)

  const { workspace } = openFootnote({ home })
  expect(await workspace.call('getSettings', undefined)).toMatchObject({
    settings: { localOnly: true },
    savedKeys: ['tavily'],
  })
  await workspace.call('deleteThread', { threadId: backup.threadId })
  await workspace.close()
  expect(await restore(host, join(setAside!, 'footnote.db'))).toMatchObject({ missingCopies: 0 })
  expect(await threadsIn(home)).toEqual([threadId])
})

test('a file that is bad, cut short, changed or newer is refused, and nothing is touched', async () => {
  const { footnote, home, host, out, threadId } = await backedUp()
  await footnote.workspace.close()
  const whole = readFileSync(out)
  const changed = (change: (bytes: Buffer) => unknown) => {
    const bytes = Buffer.from(whole)
    change(bytes)
    return bytes
  }
  const strangers = new Sqlite(':memory:').exec('CREATE TABLE notes (text); PRAGMA user_version = 1')
  const bare = readFileSync(join(home, 'footnote.db'))
  const escaping = join(makeFolder({ db: bare }), 'db')
  new Sqlite(escaping).exec("UPDATE snapshots SET blob = '../../outside'").close()
  const cases: [Buffer | string, RegExp][] = [
    ['', /not a backup/],
    ['Dear diary.'.repeat(100), /not a backup/],
    [strangers.serialize(), /not a backup/],
    ...[20, 5000, whole.length - 64, whole.length - 1].map((end) => [whole.subarray(0, end), /cut short/]),
    [changed((bytes) => bytes.write('5', bytes.indexOf('4 pounds'))), /damaged/],
    [changed((bytes) => bytes.writeUInt32BE(9999, 60)), /newer version/],
    [bare.subarray(0, bare.length / 2), /cut short/],
    [readFileSync(escaping), /damaged/],
  ]
  const before = readdirSync(home)

  for (const [content, message] of cases)
    await expect(restore(host, join(makeFolder({ bad: content }), 'bad'))).rejects.toThrow(message)
  await expect(restore(host, join(home, 'absent'))).rejects.toThrow(/no such file/)
  await expect(restore(host, home)).rejects.toThrow(/not a backup/)
  await expect(restore(host, join(home, 'footnote.db'))).rejects.toThrow(/in use/)

  expect([readdirSync(home), await threadsIn(home)]).toEqual([before, [threadId]])
})

test('a restore waits until nothing else has the data folder open', async () => {
  const { footnote, host, out, threadId } = await backedUp()
  await expect(restore(host, out)).rejects.toThrow(/Another Footnote window.*Nothing has been changed/)
  await footnote.workspace.call('renameThread', { threadId, title: 'Still works' })
  await footnote.workspace.close()
  expect(await restore(host, out)).toMatchObject({ threads: 1 })
})

test('the database of 0.1.0 is restored like a backup', async () => {
  const host = { home: makeFolder(), now: () => new Date() }
  const file = join(import.meta.dirname, '../../../testing/releases/0.1.0/home/footnote.db')
  const { threads, missingCopies } = await restore(host, file)
  expect([threads > 0, missingCopies, (await threadsIn(host.home)).length]).toEqual([true, 0, threads])
})

test('a backup names the copies that it could not take, and never replaces a file in the data folder', async () => {
  const { footnote, home, out } = await backedUp()
  const [blob = ''] = savedCopiesIn(home)
  writeFileSync(join(home, 'snapshots', blob.slice(0, 2), blob), 'Spoilt.')
  const backUp = (to: string) => footnote.workspace.call('backUp', { out: to })

  expect(await backUp(out)).toMatchObject({ missingCopies: 1 })
  await expect(backUp(join(home, 'footnote.db'))).rejects.toThrow(/inside the data folder/)
  await expect(backUp(join(out, '..', 'absent', 'file'))).rejects.toThrow(/no such file or folder/)
  await expect(backUp(makeFolder())).rejects.toThrow(/not a file/)
})
