import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { filesHolding } from '@testing/library'
import { makePdf } from '@testing/pdf'
import { damageTable, homeWithWork, savedCopiesIn, SECRET } from '@testing/stored-work'
import { makeFolder, openFootnote } from '@testing/workspace'
import { checkUp } from '../frontends/cli/checkup'
import { openDatabase } from './database'
import { restore } from './restore'

const AUTOMATIC = 'footnote.db.automatic.backup'

test('after a database is moved away, the new one deletes nothing of the old one’s', async () => {
  const { home, folder, threadId } = await homeWithWork()
  const before = savedCopiesIn(home)
  const moved = join(makeFolder(), 'moved.db')
  renameSync(join(home, 'footnote.db'), moved)

  const fresh = openFootnote({ home })
  await fresh.workspace.call('deleteThread', await fresh.research('What is the ferry fare?', { folder }))
  const other = await fresh.research('Where is the heron?', { folder: makeFolder({ 'a.txt': 'The heron is here.' }) })
  await fresh.workspace.call('deleteThread', other)

  expect(savedCopiesIn(home)).toEqual(before)
  const { setAside, foreignCopies } = await fresh.workspace.call('checkData', undefined)
  expect([setAside.length, foreignCopies]).toEqual([1, 2])
  expect(await fresh.workspace.setAside()).toEqual([setAside[0]!.folder, join(home, 'snapshots')])
  await fresh.workspace.close()
  for (const file of [setAside[0]!.copy!.file, moved]) {
    expect(await restore(fresh.host, file)).toMatchObject({ threads: 1, missingCopies: 0 })
    const { workspace } = openFootnote({ home })
    expect(await workspace.call('listThreads', undefined)).toMatchObject([{ threadId }])
    await workspace.close()
  }
})

test('a missing copy is made again from an unchanged file, and only from one', async () => {
  const footnote = openFootnote()
  const { home } = footnote.host
  const folder = makeFolder({ 'fare.pdf': await makePdf(['The ferry fare is 4 pounds.']), 'b.txt': 'A heron.' })
  const [citation] = (await footnote.research('What is the ferry fare?', { folder })).report.citations
  const before = savedCopiesIn(home)
  await footnote.workspace.close()
  const lose = () => rmSync(join(home, 'snapshots'), { recursive: true })
  const { workspace } = openFootnote({ home })
  const open = () => workspace.call('getPageSizes', { snapshotId: citation!.snapshotId, password: null })

  lose()
  expect(await workspace.call('findOriginal', citation!)).toEqual({ state: 'same' })
  expect(await open()).toHaveLength(1)
  await workspace.indexFolder(folder, () => undefined)
  expect(savedCopiesIn(home)).toEqual(before)

  lose()
  writeFileSync(join(folder, 'fare.pdf'), await makePdf(['The ferry fare is 5 pounds.']))
  await expect(open()).rejects.toThrow(/saved file is missing.*Restore a backup/)
  expect(await workspace.call('checkData', undefined)).toMatchObject({ missingCopies: 1 })
})

test.each([
  ['no bytes', (path: string) => writeFileSync(path, '')],
  ['no tables', (path: string) => (rmSync(path), new Sqlite(path).exec('VACUUM').close())],
  ['half its pages', (path: string) => truncateSync(path, statSync(path).size / 2)],
])('a database with %s is damage, and its automatic copy is offered', async (what, spoil) => {
  const { home, host, threadId } = await homeWithWork()
  const path = join(home, 'footnote.db')
  spoil(path)
  const before = readFileSync(path)

  expect(() => openFootnote({ home })).toThrow(`footnote restore "${join(home, AUTOMATIC)}"`)
  expect(readFileSync(path).equals(before)).toBe(true)

  const { setAside } = await restore(host, join(home, AUTOMATIC))
  expect(readFileSync(join(setAside!, what === 'no tables' ? 'footnote.db' : 'damaged.db')).equals(before)).toBe(true)
  expect(await openFootnote({ home }).workspace.call('listThreads', undefined)).toMatchObject([{ threadId }])
})

test('a database that is damaged where no query has looked fails the doctor, is still read, and is never written', async () => {
  const { home, folder, threadId, runId } = await homeWithWork()
  damageTable(home, 'scans')
  const files = () => [
    readFileSync(join(home, 'footnote.db')),
    readFileSync(join(home, AUTOMATIC)),
    savedCopiesIn(home),
  ]
  const before = files()
  const [first, second] = [openFootnote({ home }), openFootnote({ home })]

  for (const footnote of [first, second]) {
    const { workspace, host } = footnote
    for (const write of [
      () => workspace.indexFolder(folder, () => undefined),
      () => footnote.start('What is the fare?', { folder }),
      () => workspace.call('deleteThread', { threadId }),
      () => workspace.call('backUp', { out: join(makeFolder(), 'backup') }),
    ]) {
      await expect(write()).rejects.toThrow(/database is damaged[^]*automatic copy/)
    }
    expect(await checkUp(workspace, host, () => undefined)).toMatchObject({ ok: false, database: { ok: false } })
    expect((await workspace.call('exportReport', { runId, format: 'md' })).content).toContain('4 pounds')
  }
  for (const { workspace } of [first, second]) await workspace.close()
  expect(files()).toEqual(before)
})

test('damage that comes while it is open never replaces or erases the automatic copy', async () => {
  const { home, threadId } = await homeWithWork()
  const before = readFileSync(join(home, AUTOMATIC))
  for (const [name, input] of [
    ['pinThread', { threadId, isPinned: true }],
    ['deleteThread', { threadId }],
  ] as const) {
    const copy = makeFolder()
    cpSync(home, copy, { recursive: true })
    const { workspace } = openFootnote({ home: copy })
    damageTable(copy, 'mcp_tools')
    await workspace.call(name, input).catch(() => undefined)
    await workspace.close()
    expect(readFileSync(join(copy, AUTOMATIC)).equals(before)).toBe(true)
    expect(openFootnote({ home: copy }).workspace.damage()).toContain('damaged')
  }
})

test('erasure covers the automatic copy, and the next one has the rest', async () => {
  const { home, host, folder } = await homeWithWork()
  expect(filesHolding(home, SECRET)).toContain(AUTOMATIC)
  const { workspace } = openFootnote({ home })

  await workspace.call('forgetFile', { path: join(folder, 'diary.txt') })
  expect(filesHolding(home, SECRET)).toEqual([])
  await workspace.close()

  expect(filesHolding(home, SECRET)).toEqual([])
  expect(await restore(host, join(home, AUTOMATIC))).toMatchObject({ threads: 1 })
})

test('a command finishes an erasure that was cut short, in the threads too', async () => {
  const { home, folder } = await homeWithWork()
  const db = openDatabase(join(home, 'footnote.db'))
  db.prepare("INSERT INTO path_rules VALUES (?, 'removed')").run(folder)
  db.close()
  writeFileSync(join(home, 'erasing'), '')
  await openFootnote({ home }).workspace.finishErasing()
  expect(filesHolding(home, SECRET)).toEqual([])
})

test('deleting makes the database smaller, also one from 0.1.0', async () => {
  const home = makeFolder()
  cpSync(join(import.meta.dirname, '../../../testing/releases/0.1.0/home'), home, { recursive: true })
  await openFootnote({ home }).workspace.close()
  expect(readdirSync(home)).toContain('footnote.db.version-6.backup')
  const before = statSync(join(home, 'footnote.db')).size
  const { workspace } = openFootnote({ home })
  for (const thread of await workspace.call('listThreads', undefined)) await workspace.call('deleteThread', thread)
  expect(statSync(join(home, 'footnote.db')).size).toBeLessThan(before * 0.7)
  expect(readdirSync(home).filter((name) => name.includes('backup'))).toEqual([])
})

/** As on a full disk, no connection can make the file that it shares with the others, until `hasRoom`. */
function failToShare(hasRoom: () => boolean) {
  // oxlint-disable-next-line typescript/unbound-method
  const { pragma } = Sqlite.prototype
  const spy = vi.spyOn(Sqlite.prototype, 'pragma').mockImplementation(function (this: Sqlite.Database, ...request) {
    const isShared = pragma.call(this, 'locking_mode', { simple: true }) === 'normal'
    if (request[0] === 'user_version' && isShared && !hasRoom())
      throw Object.assign(new Error('disk I/O error'), { code: 'SQLITE_IOERR_SHMSIZE' })
    return pragma.apply(this, request)
  })
  onTestFinished(() => spy.mockRestore())
}

test.each(['with', 'without'])('on a full disk, %s a reserve, a thread can be read and deleted', async (how) => {
  const { home, threadId, runId } = await homeWithWork()
  const reserve = join(home, 'reserve')
  const { size } = statSync(reserve)
  if (how === 'without') rmSync(reserve)
  let hasRoom = false
  failToShare(() => (hasRoom ||= how === 'with' && statSync(reserve).size < size))

  const { workspace } = openFootnote({ home })

  expect(existsSync(join(home, 'footnote.db-shm'))).toBe(how === 'with')
  expect((await workspace.call('exportReport', { runId, format: 'md' })).content).toContain('4 pounds')
  await workspace.call('deleteThread', { threadId })
  expect(savedCopiesIn(home)).toEqual([])
})

test('a database with no room to be upgraded is read all the same, and left as it was', () => {
  const path = join(makeFolder(), 'footnote.db')
  const first = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')"
  openDatabase(path, [first]).close()
  // oxlint-disable-next-line typescript/unbound-method
  const { exec } = Sqlite.prototype
  const spy = vi.spyOn(Sqlite.prototype, 'exec').mockImplementation(function (this: Sqlite.Database, source) {
    if (!this.memory) this.pragma('max_page_count = 1')
    return exec.call(this, source)
  })
  const db = openDatabase(path, [first, 'CREATE TABLE copied AS SELECT * FROM notes'])
  spy.mockRestore()

  expect(db.prepare('SELECT text FROM copied').pluck().all()).toEqual(['kept'])
  expect(() => db.exec('DELETE FROM copied')).toThrow(/readonly/)
  db.close()
  openDatabase(path, [first]).close()
})

test.skipIf(process.platform === 'win32')(
  'in a folder that others can list, only the user can read the database',
  async () => {
    const { home } = await homeWithWork()
    for (const name of ['footnote.db', AUTOMATIC]) expect(statSync(join(home, name)).mode & 0o077).toBe(0)
  },
)
