import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import { DEFAULT_LIMITS } from '@shared/runs/depth'
import { openPromptOf } from '@shared/runs/view'
import { tagged } from '@testing/cooperative-model'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

async function researched() {
  const model = await startModel()
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({ 'fare.txt': 'The ferry fare is 4 pounds.' })
  const original = await footnote.research('What is the ferry fare?', { folder })
  const inspection = await footnote.workspace.call('inspectRun', original)
  return { model, footnote, original, inspection }
}

test('shows the path, every call with its prompt and reply, the state, and why the run ended', async () => {
  const { footnote, original, inspection } = await researched()
  const { runId } = original
  const path = inspection.checkpoints.flatMap(({ next }) => next)
  expect(path.slice(-6)).toEqual(['supervise', 'research', 'supervise', 'write', 'critique', 'deliver'])
  expect(inspection.nodes).toEqual(expect.arrayContaining(path))
  expect(inspection.reasons).toEqual([
    'It finished as planned.',
    'The research is complete.',
    expect.stringMatching(/^Scored draft 1: \d+ of 10\. Accepted\.$/),
  ])

  const modelCalls = inspection.checkpoints.flatMap(({ calls }) => calls).filter(({ kind }) => kind === 'model')
  expect(modelCalls).toHaveLength(original.metrics.modelCalls)
  const writing = inspection.checkpoints.find(({ next }) => next.includes('write'))!
  const { request, reply } = await footnote.workspace.call('getCall', { runId, index: writing.calls[0]!.index })
  expect(request[0]).toEqual({ label: 'system', text: expect.stringMatching(/^You write a research report/) })
  expect(reply[0]!.text).toContain('[E1]')
  const state = await footnote.workspace.call('getCheckpoint', { runId, checkpointId: writing.id })
  expect(state).toContainEqual({ label: 'drafts', text: '[]' })
})

test('a branch repeats nothing before its checkpoint, and the original is untouched by it', async () => {
  const { model, footnote, original, inspection } = await researched()
  const { runId, threadId } = original
  const before = await footnote.watch(runId)
  const asked = model.requests.length
  const checkpointId = inspection.checkpoints.find(({ next }) => next.includes('write'))!.id

  const branch = await footnote.workspace.call('forkRun', { runId, checkpointId, steering: 'Keep it short.' })
  const { report, metrics } = await footnote.finish(branch.runId)

  const requests = model.requests.slice(asked)
  expect(new Set(requests.map(({ role }) => role))).not.toContain('analyst')
  expect(requests[0]).toMatchObject({ role: 'writer', text: expect.stringContaining('Keep it short.') })
  expect(metrics.modelCalls).toBe(requests.length)
  expect(report.citations).toEqual(original.report.citations)
  expect(await footnote.watch(runId)).toEqual(before)

  await footnote.workspace.call('deleteThread', { threadId })
  const again = await footnote.workspace.call('forkRun', { runId: branch.runId, checkpointId: null })
  const waiting = await footnote.watch(again.runId)
  expect(openPromptOf(waiting)).toMatchObject({ kind: 'brief' })
  expect(waiting.timeline.filter(({ type }) => type !== 'step')).toHaveLength(1)
  expect((await footnote.finish(again.runId)).report.citations).toHaveLength(1)

  const start = { runId: again.runId, checkpointId: inspection.checkpoints[0]!.id }
  await expect(footnote.workspace.call('forkRun', start)).rejects.toThrow(/cannot start there/)
})

test('a branch from an approved brief waits at the brief as the user had edited it, under today’s cap', async () => {
  const model = await startModel()
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({ 'fare.txt': 'The ferry fare is 4 pounds.' })
  const { runId } = await footnote.start('What is the ferry fare?', { folder })
  const brief = { goal: 'What does the ferry cost a family?', questions: ['The ferry fare for children'] }
  await footnote.reply(runId, { kind: 'approve', brief, shareDocuments: false })
  await footnote.finish(runId)
  await footnote.configure({ cap: { costUsd: null, tokens: 90_000 } })

  const first = await footnote.workspace.call('forkRun', { runId, checkpointId: null })
  const second = await footnote.workspace.call('forkRun', { runId: first.runId, checkpointId: null })
  for (const branch of [first, second]) {
    expect(openPromptOf(await footnote.watch(branch.runId))).toMatchObject({
      brief,
      estimate: { cap: { tokens: 90_000 } },
    })
    await footnote.finish(branch.runId)
    expect(
      tagged(
        'goal',
        model.requests.findLast(({ role }) => role === 'writer'),
      ),
    ).toEqual([brief.goal])
  }
})

test.each([
  ['standard', { kind: 'research' }, 'writer'],
  ['quick', { kind: 'research' }, 'writer'],
  ['standard', { kind: 'article', ...DEFAULT_ARTICLE, fromReport: false }, 'article|editor'],
])('wherever a %s %j branches, the draft that is delivered follows the message', async (depth, task, writers) => {
  const MESSAGE = 'Put the ferry fare in the title.'
  const model = await startModel((request) => {
    const follows = request.text.includes(MESSAGE)
    // The critic prefers the draft that the user has asked to change.
    if (request.role === 'critic') return { json: { score: follows ? 8 : 9 } }
    const text = 'VERDICT: approve\n# Fares for families\n\nThe ferry fare is 4 pounds [E1].'
    if (!follows || !request.role.match(`^(${writers})$`)) return undefined
    return { text: request.role === 'editor' ? text : text.slice(text.indexOf('#')) }
  })
  const footnote = openFootnote({ env: model.env })
  // The original uses up nearly all of its calls.
  const limits = { ...DEFAULT_LIMITS[depth], modelCalls: task.kind === 'article' ? 14 : 8 }
  await footnote.configure({ limits: { ...DEFAULT_LIMITS, [depth]: limits } })
  const folder = makeFolder({ 'fare.txt': 'The ferry fare is 4 pounds.' })
  const { runId } = await footnote.research('What is the ferry fare?', { folder, depth, task })
  const { checkpoints } = await footnote.workspace.call('inspectRun', { runId })

  for (const { id: checkpointId, next } of checkpoints.filter(({ canFork }) => canFork).slice(-5)) {
    const branch = await footnote.workspace.call('forkRun', { runId, checkpointId, steering: MESSAGE })
    const { report } = await footnote.finish(branch.runId)
    expect([next, report.title, report.notes]).toEqual([next, 'Fares for families', []])
  }
})

test('with no model, a late branch looks for what its message asks', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({ 'fare.txt': 'The ferry fare is 4 pounds.', 'pets.txt': 'Dogs travel on the lower deck.' })
  const { runId } = await footnote.research('What is the ferry fare?', { folder })
  const { checkpoints } = await footnote.workspace.call('inspectRun', { runId })
  const checkpointId = checkpoints.find(({ next }) => next.includes('deliver'))!.id
  const branch = await footnote.workspace.call('forkRun', { runId, checkpointId, steering: 'Where do dogs travel?' })
  const { report } = await footnote.finish(branch.runId)
  expect([report.citations.map(({ name }) => name), report.notes]).toEqual([['fare.txt', 'pets.txt'], []])
})

test('a run keeps its place, its order and its durations while the clock jumps both ways', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const model = await startModel(({ role }) => {
    vi.setSystemTime(Date.now() + (role === 'writer' ? 1 : -2) * 86_400_000)
    return undefined
  })
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({ 'fare.txt': 'The ferry fare is 4 pounds.' })
  const { runId, metrics } = await footnote.research('What is the ferry fare?', { folder })
  const { checkpoints } = await footnote.workspace.call('inspectRun', { runId })
  expect(checkpoints.flatMap(({ next }) => next).slice(-3)).toEqual(['write', 'critique', 'deliver'])
  expect(metrics.seconds).toBe(0)
  for (const { milliseconds } of checkpoints.flatMap(({ calls }) => calls))
    expect(milliseconds >= 0 && milliseconds < 60_000).toBe(true)

  const checkpointId = checkpoints.find(({ next }) => next.includes('write'))!.id
  const asked = model.requests.length
  const branch = await footnote.workspace.call('forkRun', { runId, checkpointId })
  expect((await footnote.finish(branch.runId)).report.citations).toHaveLength(1)
  expect(model.requests[asked]!.role).toBe('writer')
})
