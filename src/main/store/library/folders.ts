import { z } from 'zod'
import { flag, stringsOf, type Database } from '../database'

const folderSchema = z.object({ path: z.string(), isPaused: flag })
export type Folder = z.infer<typeof folderSchema>

const FOLDER = 'SELECT path, is_paused AS isPaused FROM folders'

/** A folder that is kept stays so. */
export function saveFolder(db: Database, path: string, isKept: boolean): void {
  db.prepare(
    'INSERT INTO folders (path, is_kept) VALUES (?, ?) ON CONFLICT DO UPDATE SET is_kept = max(is_kept, excluded.is_kept)',
  ).run(path, Number(isKept))
}

export function listFolders(db: Database): Folder[] {
  return folderSchema.array().parse(db.prepare(`${FOLDER} ORDER BY path`).all())
}

export function findFolder(db: Database, path: string): Folder | undefined {
  return folderSchema.optional().parse(db.prepare(`${FOLDER} WHERE path = ?`).get(path))
}

export function setFolderPaused(db: Database, path: string, isPaused: boolean): void {
  db.prepare('UPDATE folders SET is_paused = ? WHERE path = ?').run(Number(isPaused), path)
}

/** Those that the user never added, and that no thread researches any more. */
export function abandonedFolders(db: Database): string[] {
  const query = `SELECT path FROM folders
                 WHERE NOT is_kept AND path NOT IN (SELECT coalesce(input ->> 'folder', '') FROM runs)`
  return stringsOf(db, query)
}

/** Takes its files with it, and what the user typed about them. */
export function deleteFolder(db: Database, path: string): void {
  db.prepare(
    `DELETE FROM corrections
     WHERE path IN (SELECT path FROM folder_files WHERE folder = @path)
       AND path NOT IN (SELECT path FROM folder_files WHERE folder != @path)`,
  ).run({ path })
  db.prepare('DELETE FROM folders WHERE path = ?').run(path)
}
