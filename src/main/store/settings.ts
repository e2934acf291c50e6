import { z } from 'zod'
import { type Database, json, write } from './database'

const rowSchema = z.tuple([z.string(), json(z.unknown())])

export function loadSettings(db: Database): Record<string, unknown> {
  return Object.fromEntries(rowSchema.array().parse(db.prepare('SELECT name, value FROM settings').raw().all()))
}

export function storeSettings(db: Database, settings: Record<string, unknown>): void {
  const save = db.prepare('INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)')
  write(db, () => {
    for (const [name, value] of Object.entries(settings)) save.run(name, JSON.stringify(value))
  })
}
