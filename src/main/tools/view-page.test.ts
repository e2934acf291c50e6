import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createCanvas, loadImage } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { resultOf } from '@shared/runs/result'
import { CAPTION, chartPdf } from '@testing/chart'
import { ASK } from '@testing/driver'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

async function ask(args, { isBlind = false } = {}) {
  let alias
  const model = await startModel(({ role, turn, text, body }) => {
    if (role !== 'ask') return undefined
    if (turn === 0) return { tools: [{ name: 'view_page', args: { document: 'harbour.pdf', page: 1, ...args } }] }
    alias ??= /(\[E\d+\]) A picture/.exec(text)?.[1]
    if (isBlind && body.messages.at(-1).images)
      return { error: { status: 400, body: { error: { message: 'This model does not support image input.' } } } }
    return { text: `Summer had about 210 passengers a day ${alias}.` }
  })
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({ 'harbour.pdf': await chartPdf() })
  const run = await footnote.research('How many passengers in summer?', { task: ASK, folder })
  const [image] = model.requests.flatMap(({ body }) => body.messages.flatMap(({ images = [] }) => images))
  return { ...run, footnote, image, claim: resultOf('', run, '').claims[0] }
}

test('a figure is sent as a picture, is cited by its region, and its bytes are stored nowhere', async () => {
  const { claim, image, report, footnote } = await ask({ figure: 'Figure 1' })
  expect(claim).toMatchObject({
    verdict: 'unchecked',
    reason: expect.stringMatching(/read this from a picture of page 1/),
    citations: [
      { kind: 'picture', page: 1, quote: CAPTION, region: [0, expect.closeTo(0.18, 1), 1, expect.closeTo(0.4, 1)] },
    ],
  })
  expect(report.notes).toEqual([])

  const drawn = await loadImage(Buffer.from(image, 'base64'))
  const context = createCanvas(drawn.width, drawn.height).getContext('2d')
  context.drawImage(drawn, 0, 0)
  const [red, , blue] = context.getImageData(0.4 * drawn.width, 0.2 * drawn.height, 1, 1).data
  expect([drawn.width, red < 30, blue > 220]).toEqual([1568, true, true])
  for (const file of ['footnote.db', 'footnote.db-wal'])
    expect(readFileSync(join(footnote.host.home, file)).includes(image.slice(0, 200))).toBe(false)
})

test('a whole page has no quote', async () => {
  expect((await ask({})).claim.citations).toMatchObject([{ kind: 'picture', quote: '', region: [0, 0, 1, 1] }])
})

test('with a model that cannot see, the answer says that the figure was not read, and cannot cite it', async () => {
  const { claim, report } = await ask({ figure: 'Figure 1' }, { isBlind: true })
  expect(report.notes).toContainEqual(expect.stringMatching(/Figure 1.* was not read: the model cannot see pictures/))
  expect(report.citations.filter(({ region }) => region)).toEqual([])
  expect(claim.verdict).not.toBe('supported')
})
