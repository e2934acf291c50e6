import { NEVER } from '../testing/scripted-model'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'
import type { FootnoteWindow } from './support/footnote-window'

async function resumeFrom(window: FootnoteWindow, status: string): Promise<void> {
  await expect(window.status).toHaveText(status)
  await expect(window.steps).toContainText('Document analyst')
  await expect(window.steps.locator('[aria-busy=true]')).toHaveCount(0)
  await window.button('Resume').click()
}

test('a run outlasts a kill at its brief, a kill in mid-research, a reload, a stop and a quit', async ({
  launch,
  makeFolder,
  model,
}) => {
  model.script = ({ role, turn }) => (role === 'analyst' && turn === 1 ? NEVER : undefined)
  const heldFor = (time: number): Promise<void> => expect.poll(() => model.count('analyst')).toBe(1 + time)

  const first = await launch(model.env)
  await first.ask(QUESTION, makeFolder('notes', NOTES))
  await expect(first.brief).toBeVisible()
  const before = await first.steps.ariaSnapshot()
  await first.kill()

  const second = await launch(model.env)
  await expect(second.history).toContainText('Needs you')
  await second.openThread(QUESTION)
  await expect.poll(() => second.steps.ariaSnapshot(), 'it reopens at the same brief').toBe(before)
  await second.button('Approve').click()
  await heldFor(1)
  await second.kill()

  const third = await launch(model.env)
  await third.openThread(QUESTION)
  await resumeFrom(third, 'Interrupted')
  await heldFor(2)
  await third.page.reload()
  await expect(third.status).toHaveText('Researching')
  await third.button('Stop').click()
  await resumeFrom(third, 'Stopped')
  await heldFor(3)
  await third.composer.fill('And the fences?')
  await third.quit()

  model.script = () => undefined
  const fourth = await launch(model.env)
  await expect(fourth.composer, 'it reopens on the thread, with what was unsent').toHaveValue('And the fences?')
  await resumeFrom(fourth, 'Interrupted')
  await fourth.finished()
  await fourth.citations.first().click()
  await expect(fourth.highlight).toHaveText(ANSWER)

  const asked = model.requests.map(({ body }) => JSON.stringify(body.messages))
  const repeated = model.requests
    .filter(({ body }, index) => asked.indexOf(JSON.stringify(body.messages)) !== index)
    .map(({ role, turn }) => `${role} ${turn}`)
  expect(repeated, 'only the call that was never answered is made again').toEqual(Array(3).fill('analyst 1'))
  expect([model.count('clarify'), model.count('brief'), model.count('writer')]).toEqual([1, 1, 1])
})

test('the window and the command line cannot both own a run', async ({ launch, makeFolder, model }) => {
  model.script = ({ role, turn }) => (role === 'analyst' && turn === 1 ? NEVER : undefined)
  const window = await launch(model.env)
  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await window.button('Approve').click()
  await expect.poll(() => model.count('analyst')).toBe(2)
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
