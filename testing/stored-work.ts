import { closeSync, openSync, readdirSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { makeFolder, openFootnote } from './workspace'

export const SECRET = 'zqxwvkjhgf'

/** A closed data folder with one thread, which cites one file of its folder and not the other. */
export async function homeWithWork(question = 'What is the ferry fare?') {
  const footnote = openFootnote()
  const folder = makeFolder({
    'ferry.txt': 'The ferry fare is 4 pounds.',
    'diary.txt': `The safe opens with ${SECRET}.`,
  })
  const { threadId, runId, report } = await footnote.research(question, { folder })
  await footnote.workspace.close()
  return { home: footnote.host.home, host: footnote.host, folder, threadId, runId, report }
}

export function savedCopiesIn(home: string): string[] {
  const entries = readdirSync(join(home, 'snapshots'), { recursive: true, withFileTypes: true })
  return entries.flatMap((entry) => (entry.isFile() ? entry.name : [])).toSorted()
}

/** Overwrites the table's first page. */
export function damageTable(home: string, table: string): void {
  const path = join(home, 'footnote.db')
  const db = new Sqlite(path, { readonly: true })
  const page = Number(db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table))
  const size = Number(db.pragma('page_size', { simple: true }))
  db.close()
  const file = openSync(path, 'r+')
  writeSync(file, Buffer.alloc(size, 0x55), 0, size, (page - 1) * size)
  closeSync(file)
}
