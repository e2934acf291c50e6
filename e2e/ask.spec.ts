import { join } from 'node:path'
import type { ModelRequest, ScriptedReply } from '../testing/scripted-model'
import { expectAccessible } from './support/accessibility'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'

const FOLLOW_UP = 'What is that honey worth at 6 pounds a kilogram?'
const aliasOfAnswer = ({ text }: ModelRequest) => /\[(E\d+)\] The orchard hives/.exec(text)?.[1]
const calculate = (expression: string): ScriptedReply => ({ tools: [{ name: 'calculate', args: { expression } }] })

test('a follow-up calculates, cites and is remembered across a restart', async ({ launch, makeFolder, model, web }) => {
  const [thinking, writing] = [gate(), gate()]
  model.script = async (request) => {
    if (request.role !== 'ask' || !request.text.includes(`<question>${FOLLOW_UP}`)) return undefined
    await thinking.opened
    const text = `The hives gave 412 kilograms [${aliasOfAnswer(request)}]. That is worth 2,472 pounds. Prices rose by 9% since.`
    return [calculate('412 / 0'), calculate('412 * 6'), { text, pauseMidway: writing.opened }][request.turn]
  }
  const variables = { ...model.env, ...web.env }
  let window = await launch(variables)
  await expect(window.button('Kind: Research')).toBeVisible()
  await window.ask(QUESTION, makeFolder('apiary', NOTES))
  await window.approveAndFinish()

  await test.step('a turn cannot be steered or hurried, and the next question can be typed meanwhile', async () => {
    await expect(window.button('Kind: Ask')).toBeVisible()
    await window.send(FOLLOW_UP)
    await expect(window.button('Thinking')).toBeVisible()
    await expect(window.button('Stop')).toBeVisible()
    await expect(window.button('Write it now').or(window.button('Send')).or(window.answers)).toHaveCount(0)
    await window.send('And the fence?')
    thinking.open()
    await expect(window.answers).toContainText('The hives gave')
    await expect(window.answers).toHaveAttribute('aria-busy', 'true')
    writing.open()
    await expect(window.answers).toHaveAttribute('aria-busy', 'false')
    await expect(window.answers).toBeInViewport()
    await expect(window.composer).toHaveValue('And the fence?')
    await expect(window.conversation).not.toContainText('And the fence?')
  })

  await test.step('the answer has verdicts, and none of a report’s frame', async () => {
    await expect(window.answers.getByRole('heading').or(window.answers.getByRole('tab'))).toHaveCount(0)
    await expect(window.answers.getByRole('button', { name: 'recomputed by code' })).toBeVisible()
    await expect(window.answers.locator('[data-sentence][data-doubtful=true]')).toContainText(
      'Prices rose by 9% since.',
    )
    await window.answers
      .getByRole('button', { name: /^Citation 1/ })
      .first()
      .hover()
    await expect(window.answers.getByRole('tooltip')).toContainText(ANSWER)
    await window.answers.locator('[data-doubtful=true] > [data-flag]').click()
    await expect(window.answers.getByRole('region', { name: 'Review' })).toContainText('Doubt 1 of 1: Prices rose')
    await window.button('Accept').click()
    await expect(window.answers.getByRole('list', { name: 'Sentences by verdict' })).toContainText('1 accepted')
  })

  await window.quit()
  window = await launch(variables)

  await test.step('after a restart its summary and its citation open', async () => {
    await window.button('How this was answered · 2 tool calls, 1 failed').click()
    const details = window.page.getByRole('region', { name: 'How this was answered' })
    await expect(details.getByRole('list', { name: 'Steps' })).toContainText('Calculated 412 * 6')
    await expect(details.getByRole('definition')).toHaveText([
      'recall → agent → deliver',
      /412 \/ 0.*divides by zero.*412 \* 6/,
      'None',
      'The model answered.',
    ])
    await window.answers
      .getByRole('button', { name: /^Citation 1/ })
      .first()
      .click()
    await expect(window.highlight).toHaveText(ANSWER)
    await expectAccessible(window.page, 'an answer')
  })

  await test.step('the answer is added to the report, with its verdicts', async () => {
    await window.button('Add to report').click()
    await window.button('Added: show it').click()
    await expect(window.report.getByRole('heading', { name: FOLLOW_UP })).toBeInViewport()
    await expect(window.report.getByRole('list', { name: 'Sentences by verdict' })).toContainText('1 accepted')
  })

  await test.step('the next turn knows the last, and can be researched in full', async () => {
    await window.composer.press('Enter')
    await expect(window.answers.nth(1)).toHaveAttribute('aria-busy', 'false')
    expect(model.requests.findLast(({ role }) => role === 'ask')?.text).toContain('That is worth 2,472 pounds.')

    await window.answers.nth(1).getByRole('button', { name: 'Research this in full' }).click()
    await expect(window.button('Kind: Research further')).toBeVisible()
    await expect(window.composer).toBeFocused()
    await expect(window.composer).toHaveValue('And the fence?')
    await window.composer.press('Enter')
    await expect(window.page.getByRole('list', { name: 'Sources of the question' }).last()).toContainText(
      'Research further · Documents',
    )
  })
  expect(web.requests).toEqual([])
})

test('without a model, Ask does sums and quotes, and says which file it could not read', async ({
  launch,
  makeFolder,
}) => {
  const window = await launch()
  await window.skipSetUp()
  await window.chooseKind('Ask')
  await window.send('What is 12 * (3 + 4)?')
  await expect(window.answers).toContainText('12 * (3 + 4) = 84')

  const folder = makeFolder('loose', { ...NOTES, 'torn.pdf': '%PDF-1.7 and no more' })
  await window.pick('Add files', [join(folder, 'harvest.md'), join(folder, 'torn.pdf')])
  await expect(window.unsentSources).toHaveCount(2)
  await window.send(QUESTION)
  await expect(window.answers.nth(1)).toContainText(ANSWER)
  await expect(window.answers.nth(1)).toContainText('No model wrote this.')
  await expect(window.answers.nth(1).getByRole('note')).toContainText('torn.pdf could not be read.')

  await window.answers.nth(1).getByRole('button', { name: 'Research this in full' }).click()
  await expect(window.button('Kind: Research')).toBeVisible()
  await window.composer.press('Enter')
  await window.approveAndFinish()
  await expect(window.answers.first()).not.toBeInViewport()
  await window.page.getByRole('searchbox', { name: 'Search threads' }).fill('84')
  await window.history.locator('mark').click()
  await expect(window.answers.first()).toBeInViewport()
  await expect(window.button('Revise the report')).toBeDisabled()
  await window.button('Kind: Ask').click()
  await expect(window.page.getByRole('menuitemradio', { disabled: true })).toContainText('This takes a model.')
})
