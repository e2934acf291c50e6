import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { openDatabase } from './database'

const FIRST = 'CREATE TABLE notes (text TEXT)'
const SECOND = 'ALTER TABLE notes ADD COLUMN pinned INTEGER DEFAULT 0'

test('runs only the migrations that a database lacks, and keeps its rows', () => {
  const path = join(makeFolder(), 'nested', 'footnote.db')
  openDatabase(path, [FIRST]).exec("INSERT INTO notes VALUES ('kept')").close()

  const db = openDatabase(path, [FIRST, SECOND])
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', pinned: 0 }])
  expect(db.pragma('user_version', { simple: true })).toBe(2)
  db.close()
})

test('a migration that fails leaves the database at the version before', () => {
  const path = join(makeFolder(), 'footnote.db')
  expect(() => openDatabase(path, [FIRST, `${SECOND}; NOT SQL`])).toThrow(/could not be opened/)

  const db = openDatabase(path, [FIRST])
  expect(db.prepare("SELECT name FROM pragma_table_info('notes')").pluck().all()).toEqual(['text'])
  db.close()
})

test('refuses a newer database without changing a byte, even with a log that a crash left', () => {
  const [live, crashed] = [join(makeFolder(), 'footnote.db'), join(makeFolder(), 'footnote.db')]
  const newer = openDatabase(live, [FIRST, SECOND])
  for (const suffix of ['', '-wal']) copyFileSync(live + suffix, crashed + suffix)
  newer.close()
  const contents = () => [readFileSync(crashed), readFileSync(`${crashed}-wal`)]
  const before = contents()

  expect(() => openDatabase(crashed, [FIRST])).toThrow(/newer version of Footnote.*Update Footnote/)
  expect(contents()).toEqual(before)
})

test('names a file that is no database, and leaves it alone', () => {
  const path = join(makeFolder(), 'footnote.db')
  const text = 'Not a database, though long enough to have a header.'.repeat(5)
  writeFileSync(path, text)
  expect(() => openDatabase(path)).toThrow(/database is damaged.*Restore/)
  expect(readFileSync(path, 'utf8')).toBe(text)
})

test('an upgrade is preceded by one copy, however many migrations it has', () => {
  const folder = makeFolder()
  const path = join(folder, 'footnote.db')
  openDatabase(path, [FIRST]).exec("INSERT INTO notes VALUES ('kept')").close()
  openDatabase(path, [FIRST, SECOND, 'DROP TABLE notes']).close()

  expect(readdirSync(folder).filter((name) => name.includes('backup'))).toEqual(['footnote.db.version-1.backup'])
  const backup = new Sqlite(`${path}.version-1.backup`, { readonly: true })
  onTestFinished(() => void backup.close())
  expect(backup.prepare('SELECT * FROM notes, pragma_user_version').all()).toEqual([{ text: 'kept', user_version: 1 }])
})
