import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect } from 'vitest'
import type { LibraryFile } from '@shared/contract/library'
import type { Driver } from './driver'

/** Adds the folder as the window does, and looks into it. */
export async function watchFolder({ workspace }: Driver, folder: string) {
  workspace.watchLibrary(() => undefined)
  await workspace.call('addFolder', { folder })
  const files = (): Promise<LibraryFile[]> => workspace.call('listFiles', { folder })
  const states = async () => Object.fromEntries((await files()).map(({ name, state }) => [name, state]))
  return {
    files,
    /** Waits until these are all the files, in these states. */
    shows: (expected: Record<string, LibraryFile['state']>) =>
      expect.poll(states, { timeout: 20_000 }).toEqual(expected),
    search: async (query: string) =>
      (await workspace.call('searchLibrary', { folder, query, limit: 10 })).hits.map(({ text }) => text),
  }
}

/** The files of a data folder whose bytes hold `word`, in whatever table, index or log. */
export function filesHolding(home: string, word: string): string[] {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .map((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : ''))
    .filter((path) => path !== '' && readFileSync(path).includes(word))
    .map((path) => relative(home, path))
}
