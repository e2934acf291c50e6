import { NEVER, type ScriptedModel } from '../testing/scripted-model'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'
import type { FootnoteWindow } from './support/footnote-window'

/** Takes a run as far as the analyst's second call, which is never answered. */
async function holdMidResearch(window: FootnoteWindow, model: ScriptedModel, folder: string): Promise<void> {
  model.script = ({ role, turn }) => (role === 'analyst' && turn === 1 ? NEVER : undefined)
  await window.ask(QUESTION, folder)
  await window.button('Approve').click()
  await expect.poll(() => model.count('analyst')).toBe(2)
  model.script = () => undefined
}

async function resumeAndFinish(window: FootnoteWindow, model: ScriptedModel): Promise<void> {
  await expect(window.steps).toContainText('Document analyst')
  await expect(window.steps.locator('[aria-busy=true]')).toHaveCount(0)
  await window.button('Resume').click()
  await window.finished()
  await window.citations.first().click()
  await expect(window.highlight).toHaveText(ANSWER)

  const asked = model.requests.map(({ body }) => JSON.stringify(body.messages))
  const repeated = model.requests
    .filter(({ body }, index) => asked.indexOf(JSON.stringify(body.messages)) !== index)
    .map(({ role, turn }) => `${role} ${turn}`)
  expect(repeated, 'only the call that was never answered is made again').toEqual(['analyst 1'])
}

test('killed at the brief, it reopens at the same brief', async ({ launch, makeFolder, model }) => {
  const first = await launch(model.env)
  await first.ask(QUESTION, makeFolder('notes', NOTES))
  await expect(first.brief).toBeVisible()
  const before = await first.steps.ariaSnapshot()
  await first.kill()

  const second = await launch(model.env)
  await expect(second.history).toContainText('Needs you')
  await second.openThread(QUESTION)
  await expect.poll(() => second.steps.ariaSnapshot()).toBe(before)
  await second.approveAndFinish()
  expect([model.count('clarify'), model.count('brief'), model.count('writer')]).toEqual([1, 1, 1])
})

test('killed mid-research, it resumes without repeating a call', async ({ launch, makeFolder, model }) => {
  const first = await launch(model.env)
  await holdMidResearch(first, model, makeFolder('notes', NOTES))
  await first.kill()

  const second = await launch(model.env)
  await second.openThread(QUESTION)
  await expect(second.status).toHaveText('Interrupted')
  await resumeAndFinish(second, model)
})

test('quit mid-research, it reopens on the thread with the unsent question', async ({ launch, makeFolder, model }) => {
  const first = await launch(model.env)
  await holdMidResearch(first, model, makeFolder('notes', NOTES))
  await first.composer.fill('And the fences?')
  await first.quit()

  const second = await launch(model.env)
  await expect(second.status).toHaveText('Interrupted')
  await expect(second.composer).toHaveValue('And the fences?')
  await resumeAndFinish(second, model)
})

test('a run goes on through a reload, stops when asked, and resumes', async ({ launch, makeFolder, model }) => {
  const window = await launch(model.env)
  await holdMidResearch(window, model, makeFolder('notes', NOTES))
  await window.page.reload()
  await expect(window.status).toHaveText('Researching')

  await window.button('Stop').click()
  await expect(window.status).toHaveText('Stopped')
  await resumeAndFinish(window, model)
})

test('the window and the command line cannot both own a run', async ({ launch, makeFolder, model }) => {
  const window = await launch(model.env)
  await holdMidResearch(window, model, makeFolder('notes', NOTES))
  const [{ threadId }] = await window.cli.json(0, 'threads')
  expect((await window.cli.json(1, 'resume', threadId)).error).toContain('running in another')
  expect(model.count('analyst')).toBe(2)

  await window.button('Stop').click()
  await expect(window.status).toHaveText('Stopped')
  const held = gate()
  model.script = () => held.opened
  const { outcome } = window.cli.start('resume', threadId)
  await expect(window.status).toHaveText('Researching')
  await window.button('Stop').click()
  await expect(window.composerAlert).toContainText('running in another')
  held.open()
  expect((await outcome).status).toBe(0)
  await window.finished()
  expect(model.count('writer')).toBe(1)
})
