import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { Review } from '@shared/contract/reading'
import { sentencesOf, textOf } from '@shared/report/reading'
import { claimsIn, verdict } from '@testing/cooperative-model'
import type { Driver } from '@testing/driver'
import { NEVER } from '@testing/scripted-model'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

test('the user accepts, rewrites and removes sentences, each as a version that is checked and can be undone', async () => {
  const model = await startModel((request) => {
    if (request.role === 'writer')
      return {
        text: '# Fares\n\nThe fare is cheap [E1]. The fare is 9 pounds [E1].\n\nChildren ride for nothing [E2].',
      }
    if (request.role === 'repair') return { json: { repairs: [] } }
    if (request.role !== 'judge') return undefined
    return {
      json: {
        verdicts: claimsIn(request).map(({ id, text }) => verdict(id, text.includes('cheap') ? 'partly' : 'supported')),
      },
    }
  })
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder({
    'a.txt': 'The ferry fare is 4 pounds.',
    'b.txt': 'The ferry fare is waived for children.',
  })
  const { runId, report, metrics } = await footnote.research('What is the ferry fare?', { folder, depth: 'quick' })
  const review = (edits: number, sentence: number, wanted: Review) =>
    footnote.workspace.call('reviewSentence', { runId, edits, sentence, review: wanted })
  const read = async () =>
    sentencesOf((await footnote.watch(runId)).report!.blocks).map((one) => [textOf(one), one.verdict, one.review])

  await review(0, 0, { kind: 'accept' })
  await review(1, 1, { kind: 'rewrite', text: 'The fare is 7 pounds.' })
  expect((await read())[1]).toEqual(['The fare is 7 pounds.', 'unsupported', 'rewritten'])
  await review(2, 1, { kind: 'rewrite', text: 'A ticket is *4* pounds <b>.' })
  await review(3, 2, { kind: 'remove' })

  expect(await read()).toEqual([
    ['The fare is cheap.', 'partly', 'accepted'],
    ['A ticket is *4* pounds <b>.', 'supported', 'rewritten'],
  ])
  const edited = await footnote.watch(runId)
  expect(edited.report!.citations).toHaveLength(1)
  expect(edited.report!.coverage.map(({ state }) => state)).toEqual(['cited', 'read'])
  expect(edited.edits[0]!.before).toEqual(report)
  expect(edited.metrics.modelCalls).toBe(metrics.modelCalls + 1)

  await expect(review(3, 0, { kind: 'remove' })).rejects.toThrow(/just been changed/)
  await expect(review(4, 0, { kind: 'rewrite', text: 'It is low [7].' })).rejects.toThrow(/no citation 7/)
  await footnote.workspace.call('undoEdit', { runId })
  expect(await read()).toHaveLength(3)

  await review(3, 0, { kind: 'rewrite', text: 'It was fixed in [2020] UKSC.' })
  expect((await read())[0]![0]).toBe('It was fixed in [2020] UKSC.')
})

test('a recheck that was cut off still counts against the cap', async () => {
  const model = await startModel()
  const first = openFootnote({ env: model.env })
  const files = [join(makeFolder({ 'a.txt': 'The ferry fare is 4 pounds.' }), 'a.txt')]
  const cap = { costUsd: null, tokens: 30_000 }
  const { runId } = await first.research('What is the ferry fare?', { files, depth: 'quick', cap })
  const rewrite = ({ workspace }: Driver, text: string) =>
    workspace.call('reviewSentence', { runId, edits: 0, sentence: 0, review: { kind: 'rewrite', text } })

  model.script = () => NEVER
  const judged = model.count('judge')
  let wasRefused = false
  // Each would fit the cap alone.
  for (let attempt = 1; attempt <= 15 && !wasRefused; attempt++) {
    const footnote = openFootnote({ env: model.env, home: first.host.home })
    const rewriting = rewrite(footnote, 'A ticket is 4 pounds.').then(
      () => (wasRefused = true),
      () => undefined,
    )
    await expect.poll(() => wasRefused || model.count('judge') === judged + attempt).toBe(true)
    await footnote.workspace.close()
    await rewriting
  }
  expect([model.count('judge') > judged, wasRefused]).toEqual([true, true])
})
