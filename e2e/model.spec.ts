import { evidenceIn } from '../testing/cooperative-model'
import { API_KEY } from '../testing/scripted-model'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'

test('a vague question is clarified, and the brief is sent back, edited and approved', async ({
  launch,
  makeFolder,
  model,
}) => {
  model.script = ({ role }) => (role === 'clarify' ? { json: { question: 'Which harvest do you mean?' } } : undefined)
  const window = await launch(model.env)
  await window.ask('How did it go?', makeFolder('notes', NOTES))

  await expect(window.page.getByRole('region', { name: 'Clarifying question' })).toContainText('Which harvest')
  await window.send('The honey harvest')
  await expect(window.brief).toBeVisible()
  expect(model.requests.at(-1)?.text).toContain('The honey harvest')

  await window.button('Send back with feedback').click()
  await expect(window.composer).toBeFocused()
  await window.send('Cover the fences too')
  await expect(window.brief.getByLabel('Question 1', { exact: true })).toHaveValue('Cover the fences too')
  await expect(window.button('Earlier brief')).toBeVisible()

  await window.brief.getByLabel('Goal').fill(QUESTION)
  await window.button('Add a question').click()
  await window.button('Approve').click()
  await expect(window.brief.getByRole('alert')).toContainText('questions is empty')
  await window.brief.getByLabel('Question 2', { exact: true }).fill('Which season was best?')
  await window.button('Remove question 1').click()
  await window.approveAndFinish()

  const instructions = model.requests.find(({ role }) => role === 'supervisor')?.text
  expect(instructions).toContain(QUESTION)
  expect(instructions).toContain('Which season was best?')
  expect(instructions).not.toContain('Cover the fences too')

  await window.showSteps()
  await window.button('Approved brief').click()
  await expect(window.steps).toContainText('Which season was best?')

  await window.chooseKind('Research')
  await window.send('And the other one?')
  await window.button('Skip').click()
  await expect(window.brief.getByLabel('Goal')).toHaveValue('And the other one?')
})

test('steps arrive live, and the report streams in without taking the scroll position', async ({
  launch,
  makeFolder,
  model,
}) => {
  const analyst = gate()
  const secondHalf = gate()
  model.script = (request) => {
    if (request.role === 'analyst') return analyst.opened
    if (request.role !== 'writer') return undefined
    // Each one differs, since a report drops a sentence that it has already said.
    const claims = Array.from(
      { length: 80 },
      (_, index) =>
        `The hives gave 412 kilograms of honey, h${'m'.repeat(index + 1)} [${evidenceIn(request)[0]?.alias}].\n\n`,
    )
    const text = `# The honey harvest\n\n${claims.join('')}The bees were also paid a wage [E99].`
    return { text, pauseMidway: secondHalf.opened }
  }
  const window = await launch(model.env)
  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await window.button('Approve').click()

  await expect(window.steps.locator('[aria-busy=true]', { hasText: QUESTION })).toContainText('Document analyst')
  await expect(window.history).toContainText('Researching')
  await expect(window.report).toBeHidden()

  analyst.open()
  await expect(window.report).toHaveAttribute('aria-busy', 'true')
  await expect(window.citations.nth(30)).toBeAttached()
  await expect(window.report).not.toContainText('paid a wage')
  await expect(window.report.getByRole('heading', { name: 'The honey harvest' })).toBeInViewport()

  const beingRead = window.citations.nth(15)
  await beingRead.evaluate((element) => element.scrollIntoView({ block: 'start' }))
  const place = await beingRead.boundingBox()
  secondHalf.open()
  await window.finished()
  expect((await beingRead.boundingBox())?.y).toBeCloseTo(place?.y ?? Number.NaN, -1)

  await expect(window.report).toContainText('Written by scripted')
  await expect(window.usage).toContainText(new RegExp(`^${model.requests.length} calls · .* · cost unknown`))
  await expect(window.report.getByRole('list', { name: 'Sentences by verdict' })).toContainText('1 unsupported')
  await window.button('unsupported').hover()
  await expect(window.page.getByRole('tooltip')).toContainText('[E99]')

  await window.button('New research').click()
  await window.openThread('The honey harvest')
  await expect(window.report.getByText('paid a wage')).toBeInViewport()
  await window.citations.first().click()
  await expect(window.highlight).toHaveText(ANSWER)
})

test('a wrong key is named, corrected in Settings, and the run resumes', async ({ launch, makeFolder, model }) => {
  const window = await launch()
  await window.openSettings('Models')
  await window.button('Add a model').click()
  await window.page.getByRole('menuitem', { name: /^Compatible/ }).click()
  await window.dialog.getByLabel('Server address').fill('not an address')
  await window.dialog.getByRole('combobox', { name: 'Model' }).fill('scripted')
  await window.dialog.getByLabel('API key').fill('sk-wrong')
  await window.button('Save').click()
  await expect(window.dialog.getByRole('alert')).toContainText('full http or https address')
  await window.dialog.getByLabel('Server address').fill(model.baseUrl)
  await expect(window.dialog).toContainText(`go to ${new URL(model.baseUrl).host}`)
  await window.button('Save').click()
  await expect(window.settingsButton).toContainText('scripted')

  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await expect(window.conversation).toContainText('rejected the API key')
  await window.button('Open Settings').click()
  await window.dialog.getByRole('tab', { name: 'Providers' }).click()
  await window.dialog.getByRole('button', { name: /^Compatible/ }).click()
  await expect(window.dialog).toContainText('A key is saved')
  await window.dialog.getByLabel('API key').fill(API_KEY)
  await window.button('Save').click()

  await window.button('Resume').click()
  await window.approveAndFinish()
  await expect(window.report).toContainText('Written by scripted')
})
