import { expect, onTestFinished, test, vi } from 'vitest'
import { openPromptOf } from '@shared/run-view'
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

  const branch = await footnote.workspace.call('branchRun', { runId, checkpointId, steering: 'Keep it short.' })
  const { report, metrics } = await footnote.finish(branch.runId)

  const requests = model.requests.slice(asked)
  expect(new Set(requests.map(({ role }) => role))).not.toContain('analyst')
  expect(requests[0]).toMatchObject({ role: 'writer', text: expect.stringContaining('Keep it short.') })
  expect(metrics.modelCalls).toBe(requests.length)
  expect(report.citations).toEqual(original.report.citations)
  expect(await footnote.watch(runId)).toEqual(before)

  await footnote.workspace.call('deleteThread', { threadId })
  const again = await footnote.workspace.call('branchRun', { runId: branch.runId, checkpointId: null })
  const waiting = await footnote.watch(again.runId)
  expect(openPromptOf(waiting)).toMatchObject({ kind: 'brief' })
  expect(waiting.timeline.filter(({ type }) => type !== 'step')).toHaveLength(1)
  expect((await footnote.finish(again.runId)).report.citations).toHaveLength(1)

  const start = { runId: again.runId, checkpointId: inspection.checkpoints[0]!.id }
  await expect(footnote.workspace.call('branchRun', start)).rejects.toThrow(/cannot start there/)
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
  const branch = await footnote.workspace.call('branchRun', { runId, checkpointId })
  expect((await footnote.finish(branch.runId)).report.citations).toHaveLength(1)
  expect(model.requests[asked]!.role).toBe('writer')
})
