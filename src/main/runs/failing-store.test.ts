import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { QUESTION } from '@testing/small-world'
import { setUpTeam } from '@testing/team'
import { openFootnote } from '@testing/workspace'

test('a full disk stops the run with a clear message, and it goes on once there is room', async () => {
  const pragma = vi.spyOn(Sqlite.prototype, 'pragma')
  onTestFinished(() => pragma.mockRestore())
  const { footnote, folder, model } = await setUpTeam()
  const db = (pragma.mock.contexts as Sqlite.Database[]).find(({ open }) => open)!
  model.script = ({ role }) => {
    // SQLite then fails as it does on a full disk.
    if (role === 'writer' && model.count('writer') === 1) db.pragma('max_page_count = 1')
    return undefined
  }
  const { runId } = await footnote.start(QUESTION, { folder })
  await footnote.reply(runId)
  expect(await footnote.watch(runId)).toMatchObject({
    status: 'interrupted',
    problem: { message: expect.stringContaining('disk is full') },
  })
  await expect(footnote.start('x '.repeat(4000), { folder })).rejects.toThrow(/disk is full/)

  db.pragma('max_page_count = 1000000')
  const researched = model.count('analyst')
  await footnote.resume(runId)
  expect((await footnote.finish(runId)).status).toBe('completed')
  expect([model.count('analyst'), db.pragma('integrity_check', { simple: true })]).toEqual([researched, 'ok'])
})

test('a database damaged in the middle is named as that, and not changed', async () => {
  const { footnote, folder } = await setUpTeam()
  await footnote.research(QUESTION, { folder })
  await footnote.workspace.close()
  const path = join(footnote.host.home, 'footnote.db')
  const damaged = readFileSync(path).fill(0x55, 8192, 60_000)
  writeFileSync(path, damaged)

  const listing = async () => openFootnote({ home: footnote.host.home }).workspace.call('listThreads', undefined)
  await expect(listing()).rejects.toThrow(/database is damaged[^]*Restore/)
  expect(readFileSync(path).equals(damaged)).toBe(true)
})
