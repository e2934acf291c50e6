import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { watchFolder } from '@testing/library'
import { lockedPdf } from '@testing/locked-pdf'
import { makeFolder, openFootnote } from '@testing/workspace'
import { openDatabase } from '../database'
import { filesAt, updateFile } from './folders'

test.each(['locked', 'unreadable'] as const)(
  'an unlocked file stays read when a slower try ends as %s',
  async (state) => {
    const footnote = openFootnote()
    const folder = makeFolder({ 'hives.pdf': await lockedPdf('The hives gave 400 kilograms of honey.', 'bees') })
    const path = join(folder, 'hives.pdf')
    const library = await watchFolder(footnote, folder)
    await library.shows({ 'hives.pdf': 'locked' })
    const db = openDatabase(join(footnote.host.home, 'footnote.db'))
    onTestFinished(() => void db.close())
    const [listed] = filesAt(db, path)

    await footnote.workspace.call('unlockFile', { path, password: 'bees' })
    updateFile(db, listed!, { state, snapshotId: null })

    expect(filesAt(db, path)).toMatchObject([{ state: 'read' }])
    expect(await library.search('honey')).toEqual(['The hives gave 400 kilograms of honey.'])
  },
)
