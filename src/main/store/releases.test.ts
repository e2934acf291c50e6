// What a user stored with a release opens, whole, in every later one. If this fails, write a migration: the folders
// under testing/releases never change.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { isFinished, openPromptOf } from '@shared/runs/view'
import { reportOf } from '@shared/table/report'
import { contentsOf } from '@testing/releases/contents'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const RELEASES = join(import.meta.dirname, '../../../testing/releases')
const versions = readdirSync(RELEASES).filter((name) => /^\d+\.\d+\.\d+$/.test(name))

function homeOf(version: string): string {
  const home = makeFolder()
  cpSync(join(RELEASES, version, 'home'), home, { recursive: true })
  const database = join(home, 'footnote.db')
  if (existsSync(`${database}.gz`)) writeFileSync(database, gunzipSync(readFileSync(`${database}.gz`)))
  return home
}

describe.each(versions)('the data folder of %s', (version) => {
  const stored = JSON.parse(readFileSync(join(RELEASES, version, 'contents.json'), 'utf8'))
  const runs = stored.threads.flatMap((thread) => thread.runs)
  const finished = runs.filter(({ result }) => isFinished(result.status))
  const unfinished = runs.filter(({ result }) => !isFinished(result.status))

  // Its library's folder has a POSIX path.
  test.skipIf(process.platform === 'win32')(
    'opens whole: all that was recorded of it, and each report with its passages, pages and export',
    async () => {
      const { workspace } = openFootnote({ home: homeOf(version) })
      expect(await contentsOf(workspace)).toMatchObject(stored)
      expect(await workspace.call('checkData', undefined)).toMatchObject({ damage: null, missingCopies: 0 })
      expect(await workspace.call('searchThreads', { query: 'turbine' })).not.toEqual([])
      const { hits } = await workspace.call('searchLibrary', { ...stored.folders[0], query: 'pier', limit: 1 })
      expect(hits).toMatchObject([{ name: 'survey.pdf', page: 2 }])

      expect(finished.map(({ kind }) => kind)).toEqual(
        expect.arrayContaining(['research', 'ask', 'article', 'table', 'audit', 'refresh']),
      )
      // An erasure deletes each saved copy that nothing is known to hold.
      const [spare] = stored.threads.filter((thread) => !thread.runs.some((run) => finished.includes(run)))
      await workspace.call('deleteThread', spare)

      let [sections, pages] = [0, 0]
      for (const { runId } of finished) {
        const { citations } = reportOf(workspace.viewOf(runId))!
        expect(citations).not.toEqual([])
        for (const { snapshotId, start, end, quote, page } of citations) {
          const { text, blocks, outline } = await workspace.call('getSnapshot', { snapshotId })
          expect(text.slice(start, end)).toBe(quote)
          const headings = blocks.filter(({ kind }) => kind === 'heading')
          expect(outline.map(({ title }) => title)).toEqual(headings.map((one) => text.slice(one.start, one.end)))
          sections += outline.length
          if (page === null) continue
          const places = await workspace.call('locateQuote', { snapshotId, start, end, password: null })
          expect(places).toMatchObject([{ page, boxes: [expect.any(Array)] }])
          pages += 1
        }
        expect((await workspace.call('exportReport', { runId, format: 'md' })).content).toContain('[1')
        expect((await workspace.call('inspectRun', { runId })).checkpoints).not.toEqual([])
      }
      expect(Math.min(sections, pages)).toBeGreaterThan(0)

      // A pause shows only in a workspace that watches. Each release after the first left its folder paused.
      workspace.watchLibrary(() => undefined)
      const [{ activity }] = await workspace.call('listFolders', undefined)
      expect(activity === 'paused').toBe(version !== '0.1.0')
    },
  )

  test('lets each unfinished run go on to a cited report, and finished research be branched at its brief', async () => {
    const model = await startModel()
    const footnote = openFootnote({ home: homeOf(version), env: model.env })
    async function finish(runId: string) {
      for (;;) {
        const view = await footnote.watch(runId)
        if (view.status !== 'waiting') return view
        // The tool's server is gone.
        await footnote.reply(runId, openPromptOf(view).kind === 'tool' ? { kind: 'deny' } : undefined)
      }
    }

    for (const { runId, kind, result } of unfinished) {
      if (result.status !== 'waiting') await footnote.resume(runId)
      const view = await finish(runId)
      expect([kind, view.status, reportOf(view)?.citations[0]?.quote]).toEqual([
        kind,
        'completed',
        expect.stringMatching(/million|June/),
      ])
      if (version === '0.1.0')
        expect(JSON.stringify(view.timeline)).toMatch(/Starting again from your (?:approved brief|question)/)
    }
    // No brief is paid for twice.
    const withoutBrief = unfinished.filter(({ result }) => result.prompt?.kind === 'clarify')
    expect(model.count('brief')).toBeLessThanOrEqual(withoutBrief.length)

    const { runId } = finished.findLast(({ kind }) => kind === 'research')
    const branch = await finish((await footnote.workspace.call('forkRun', { runId, checkpointId: null })).runId)
    expect(branch.timeline.findLast(({ type }) => type === 'prompt')).toMatchObject({
      prompt: { kind: 'brief' },
      reply: { kind: 'approve' },
    })
    expect(branch.report).not.toBeNull()
  })
})

test('a report that was edited with 0.1.0 can be edited further', async () => {
  const home = homeOf('0.1.0')
  const db = new Sqlite(join(home, 'footnote.db'))
  const runId = db.prepare(`SELECT run_id FROM events WHERE event ->> 'type' = 'edited'`).pluck().get()
  db.close()
  const footnote = openFootnote({ home })
  const { report, edits } = footnote.workspace.viewOf(runId)
  expect(report.blocks).not.toEqual(edits[0].before.blocks)

  await footnote.retype(runId, 0, 'It was dear.')
  const after = footnote.workspace.viewOf(runId)
  expect(after.edits.map(({ before }) => before)).toEqual([...edits.map(({ before }) => before), report])
  expect((await footnote.workspace.call('getRichText', { runId })).text).toMatch(/Edited by you[^]*It was dear/)
})

test.skipIf(process.platform === 'win32')(
  'a correction made with 0.1.0 applies, also once its file is read again',
  async () => {
    const home = homeOf('0.1.0')
    const details = { title: 'The ledger', authors: ['Mill Society'], published: '2020', doi: null }
    const db = new Sqlite(join(home, 'footnote.db'))
    const { folder, path, id, text } = db
      .prepare(
        "SELECT folder, path, id, text FROM folder_files JOIN snapshots ON id = snapshot_id WHERE name = 'ledger.txt'",
      )
      .get()
    db.prepare('INSERT INTO corrections VALUES (?, ?, ?)').run(path, id, JSON.stringify(details))
    db.close()

    const { workspace } = openFootnote({ home })
    expect((await workspace.call('listFiles', { folder }))[0]).toMatchObject({ ...details, isCorrected: true })
    const moved = makeFolder({ 'FY2019.txt': text })
    await workspace.indexFolder(moved, () => undefined)
    const [file] = await workspace.call('listFiles', { folder: moved })
    expect(file).toMatchObject({ ...details, period: 'fiscal 2019' })
    expect(file.snapshotId).not.toBe(id)
  },
)
