import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import type { RunMessage } from '@shared/runs/events'
import { openPromptOf } from '@shared/runs/view'
import { API_KEY, NEVER } from '@testing/scripted-model'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'
import { openDatabase } from '../store/database'
import { RunLocks } from '../store/runs/run-locks'
import { EventLog } from './event-log'
import { statusEvent } from './runner'

const QUESTION = 'How long does the battery last?'
const ANSWER = 'The battery should last nine years.'
const documents = () => makeFolder({ 'battery.txt': `${ANSWER} It weighs six tonnes.` })

/** A run held at the analyst's second call, with its first already paid for. */
async function heldRun() {
  const model = await startModel(({ role, turn }) => (role === 'analyst' && turn === 1 ? NEVER : undefined))
  const footnote = openFootnote({ env: model.env })
  const folder = documents()
  const ids = await footnote.start(QUESTION, { folder })
  await footnote.reply(ids.runId)
  await expect.poll(() => model.count('analyst'), { timeout: 20_000 }).toBe(2)
  model.script = () => undefined
  return { model, footnote, folder, ...ids }
}

test('a run closed midway resumes to the same report, repeating no recorded call and no step', async () => {
  const { model, footnote, folder, runId } = await heldRun()
  await footnote.workspace.close()

  const reopened = openFootnote({ home: footnote.host.home, env: model.env })
  expect((await reopened.watch(runId)).status).toBe('interrupted')
  await reopened.resume(runId)
  const resumed = await reopened.finish(runId)
  expect(
    model.requests
      .map(({ role, turn }) => role + turn)
      .toSorted()
      .join(' '),
  ).toBe('analyst0 analyst1 analyst1 brief0 clarify0 critic0 judge0 supervisor0 supervisor0 writer0')

  const unbroken = await reopened.research(QUESTION, { folder, skipClarifying: false })
  expect([resumed.report, resumed.timeline]).toEqual([unbroken.report, unbroken.timeline])
  expect(resumed.metrics.modelCalls).toBe(unbroken.metrics.modelCalls)
  // Only the two changes of status, and the call that was cut off, are extra.
  expect(resumed.seq).toBe(unbroken.seq + 3)
})

test('an approval recorded just before a crash is not asked for again', async () => {
  const footnote = openFootnote()
  const { runId } = await footnote.start(QUESTION, { folder: documents() })
  await footnote.watch(runId)
  const db = openDatabase(join(footnote.host.home, 'footnote.db'))
  const reply = {
    kind: 'approve',
    brief: { goal: 'How many tonnes does it weigh?', questions: [] },
    shareDocuments: false,
  } as const
  new EventLog(db, footnote.host).commit(runId, [
    { key: null, event: { type: 'reply', promptId: 'brief/0', reply } },
    statusEvent('running'),
  ])
  db.close()

  expect((await footnote.watch(runId)).status).toBe('interrupted')
  await footnote.resume(runId)
  expect((await footnote.watch(runId)).report?.citations).toMatchObject([{ quote: 'It weighs six tonnes.' }])
})

test('a second workspace can follow a run and stop it, but not take or delete it', async () => {
  const { model, footnote, runId, threadId } = await heldRun()
  const other = openFootnote({ home: footnote.host.home, env: model.env })
  const elsewhere = /running in another Footnote window or command/

  expect(await other.workspace.call('listThreads', undefined)).toMatchObject([{ status: 'running' }])
  await expect(other.resume(runId)).rejects.toThrow(elsewhere)
  await expect(other.workspace.call('deleteThread', { threadId })).rejects.toThrow(elsewhere)

  const following = other.watch(runId)
  await other.workspace.call('cancel', { runId })
  expect(footnote.workspace.viewOf(runId).status).toBe('cancelled')
  expect((await following).status).toBe('cancelled')

  // As a `cancel` leaves it that was killed while it waited.
  new RunLocks(join(footnote.host.home, 'locks')).requestStop(runId)
  model.script = ({ role }) => (role === 'writer' ? sleep(600, undefined) : undefined)
  await other.resume(runId)
  expect((await other.finish(runId)).status).toBe('completed')
})

test.each(['analyst', 'writer', 'critic'])('a run stopped at its %s resumes with a message', async (held) => {
  const model = await startModel(({ role }) => (role === held ? NEVER : undefined))
  const footnote = openFootnote({ env: model.env })
  const { runId } = await footnote.start(QUESTION, { folder: documents() })
  await footnote.reply(runId)
  await expect.poll(() => model.count(held), { timeout: 20_000 }).toBe(1)
  await footnote.workspace.call('cancel', { runId })
  model.script = () => undefined

  await footnote.workspace.call('resume', { runId, answer: null, quotesOnly: false, message: 'Give its weight too.' })
  const { report, drafts } = await footnote.finish(runId)
  expect(model.requests.findLast(({ role }) => role === 'writer')?.text).toContain('Give its weight too.')
  expect([report.draftNumber, report.notes, model.count('brief')]).toEqual([drafts.length, [], 1])
})

test('feedback on a brief that the user has edited keeps the edits, with a model or without', async () => {
  const model = await startModel()
  const brief = { goal: 'How long will the battery of the ferry last?', questions: ['Its warranty'] }
  for (const footnote of [openFootnote(), openFootnote({ env: model.env })]) {
    const { runId } = await footnote.start(QUESTION, { folder: documents() })
    await footnote.reply(runId, { kind: 'feedback', text: 'Its weight', brief })
    const redrafted = openPromptOf(await footnote.watch(runId))
    if (model.requests.length === 0)
      expect(redrafted.brief).toEqual({ ...brief, questions: ['Its warranty', 'Its weight'] })
  }
  expect(model.requests.at(-1)?.text).toMatch(
    /<earlier-brief>\n<goal>How long will the battery of the ferry.*\n.*Its warranty/,
  )
})

test('a stream has no gap and no repeat, wherever it starts', async () => {
  const { footnote, runId } = await heldRun()
  const seen: RunMessage[] = []
  const stop = footnote.workspace.stream(runId, 3, (messages) => seen.push(...messages))
  await footnote.workspace.call('cancel', { runId })
  await footnote.resume(runId)
  const { seq } = await footnote.finish(runId)
  stop()

  expect(seen.flatMap((message) => message.seq ?? [])).toEqual(Array.from({ length: seq - 3 }, (_, index) => index + 4))
  expect(seen.some(({ event }) => event.type === 'draft')).toBe(true)
})

test('a wrong key pauses the run, which goes on once it is put right or is finished without a model', async () => {
  const model = await startModel()
  const footnote = openFootnote()
  const saveKey = (compatible: string) =>
    footnote.configure(
      { models: [{ provider: 'compatible', model: 'm' }], addresses: { compatible: model.baseUrl } },
      { compatible },
    )
  await saveKey('sk-wrong')
  const folder = documents()
  const [first, second] = [await footnote.start(QUESTION, { folder }), await footnote.start(QUESTION, { folder })]
  const paused = await footnote.watch(first.runId)
  expect(paused).toMatchObject({
    status: 'interrupted',
    problem: { cause: 'model', message: expect.stringContaining('rejected the API key') },
  })
  expect(JSON.stringify(paused)).not.toContain('sk-wrong')

  await footnote.watch(second.runId)
  await footnote.resume(second.runId, true)
  expect((await footnote.finish(second.runId)).report).toMatchObject({
    writtenBy: null,
    citations: [{ quote: ANSWER }],
  })
  await saveKey(API_KEY)
  await footnote.resume(first.runId)
  expect((await footnote.finish(first.runId)).report.writtenBy).toBe('m')
})

test('a folder that goes missing stops the run without costing the brief', async () => {
  const footnote = openFootnote()
  const folder = documents()
  const { runId } = await footnote.start(QUESTION, { folder })
  await footnote.watch(runId)
  renameSync(folder, `${folder}-away`)
  await footnote.reply(runId)
  expect(await footnote.watch(runId)).toMatchObject({
    status: 'failed',
    problem: { message: expect.stringContaining('does not exist') },
  })

  renameSync(`${folder}-away`, folder)
  await footnote.resume(runId)
  expect((await footnote.watch(runId)).report?.citations).toMatchObject([{ quote: ANSWER }])
})

test('a stale or ill-fitting reply is refused, and a stopped brief can still be approved', async () => {
  const footnote = openFootnote()
  const { runId } = await footnote.start(QUESTION, { folder: documents() })
  await footnote.reply(runId, { kind: 'feedback', text: 'And its weight?' })
  await footnote.watch(runId)
  const stale = { promptId: 'brief/0', reply: { kind: 'feedback', text: 'Again' } } as const
  await expect(footnote.workspace.call('resume', { runId, answer: stale, quotesOnly: false })).rejects.toThrow(
    /answered already/,
  )
  await expect(footnote.reply(runId, { kind: 'skip' })).rejects.toThrow(/does not fit/)

  await footnote.workspace.call('cancel', { runId })
  await footnote.resume(runId)
  expect(openPromptOf(await footnote.watch(runId))?.id).toBe('brief/1')
})

test('bad input is refused before anything is stored', async () => {
  const footnote = openFootnote()
  const folder = documents()
  await expect(footnote.start(' \n', { folder })).rejects.toThrow(/question is empty/)
  await expect(footnote.start(QUESTION, {})).rejects.toThrow(/Choose a folder/)
  await expect(footnote.start(QUESTION, { folder: join(folder, 'gone') })).rejects.toThrow(
    /gone cannot be used. It does not exist/,
  )
  await expect(footnote.start(QUESTION, { folder: makeFolder({ '.DS_Store': '' }) })).rejects.toThrow(/folder is empty/)
  await expect(footnote.start(QUESTION, { folder: join(folder, 'battery.txt') })).rejects.toThrow(
    /a file, not a folder/,
  )
  expect(await footnote.workspace.call('listThreads', undefined)).toEqual([])
})

test('a dropped file belongs to its thread: it outlives the original, and goes when the thread does', async () => {
  const footnote = openFootnote()
  const file = join(documents(), 'battery.txt')
  const { runId, threadId } = await footnote.start(QUESTION, { files: [file] })
  await footnote.watch(runId)
  rmSync(file)
  expect((await footnote.finish(runId)).report.citations).toMatchObject([{ source: file, quote: ANSWER }])
  expect((await footnote.research('How many tonnes does it weigh?', { threadId })).report.citations).toHaveLength(1)
  expect(
    (await footnote.research(QUESTION, { folder: makeFolder({ 'other.txt': 'Other.' }) })).report.citations,
  ).toEqual([])

  await footnote.workspace.call('deleteThread', { threadId })
  await footnote.workspace.close()
  const files = readdirSync(footnote.host.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('nine years'))).toEqual(
    [],
  )
})
