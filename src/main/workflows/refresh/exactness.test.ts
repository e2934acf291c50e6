import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Driver } from '@testing/driver'
import { FIGURES, HARBOUR_QUESTION, surveyClaims, surveyFiles, surveyScript, type Figures } from '@testing/harbours'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const SETTINGS = { seed: 8, numRuns: 4, endOnFailure: true }
const REFRESH = { kind: 'refresh', shareDocuments: false } as const

/** From so few values that the same number often stands for two things, even in one sentence. */
const value = fc.constantFrom(31, 47, 58, 1204)
const change = fc
  .record({
    figures: fc.record(Object.fromEntries(FIGURES.map((figure) => [figure, value]))) as fc.Arbitrary<Figures>,
    figure: fc.constantFrom(...FIGURES),
    to: value,
  })
  .filter(({ figures, figure, to }) => figures[figure] !== to)

async function beforeAndAfter(footnote: Driver, figures: Figures, changed: Figures) {
  const folder = makeFolder()
  const write = (values: Figures) =>
    Object.entries(surveyFiles(values)).map(([name, text]) => {
      writeFileSync(join(folder, name), text)
      return join(folder, name)
    })
  const before = await footnote.research(HARBOUR_QUESTION, { files: write(figures) })
  write(changed)
  return { before, after: await footnote.research(REFRESH_REPORT, { threadId: before.threadId, task: REFRESH }) }
}

test('one changed figure marks exactly the claims that rest on it', async () => {
  const model = await startModel()
  const footnote = openFootnote({ env: model.env })
  const property = fc.asyncProperty(change, async ({ figures, figure, to }) => {
    model.script = surveyScript(figures)
    const { before, after } = await beforeAndAfter(footnote, figures, { ...figures, [figure]: to })
    expect(sentencesOf(before.report.blocks).filter(({ reason }) => reason !== null)).toEqual([])
    expect(sentencesOf(after.report.blocks).map((sentence) => [textOf(sentence), sentence.change?.kind])).toEqual(
      surveyClaims(figures).map(({ text, restsOn }) => [
        `${text.replace(' [A]', '')}.`,
        restsOn.includes(figure) ? 'changed' : 'holds',
      ]),
    )
  })
  await fc.assert(property, SETTINGS)
})

test('with no model, it marks exactly the quotes that have it, and brings them up to date', async () => {
  const footnote = openFootnote()
  let marked = 0
  const property = fc.asyncProperty(change, async ({ figures, figure, to }) => {
    const changed = { ...figures, [figure]: to }
    const { before, after } = await beforeAndAfter(footnote, figures, changed)
    const [harbour = '', measure = ''] = figure.split(' ')
    const sign = measure === 'cranes' || measure === 'sheds' ? ' | ' : ` ${measure}`
    const quotes = sentencesOf(before.report.blocks).map(textOf)
    const outdated = quotes.filter((quote) => quote.includes(harbour) && quote.includes(sign))
    marked += outdated.length

    expect(after.refresh?.changes.map(({ kind, was }) => [kind, was])).toEqual(outdated.map((was) => ['changed', was]))
    expect(sentencesOf(after.report.blocks)).toHaveLength(quotes.length)
    for (const { now } of after.refresh?.changes ?? []) expect(now).toContain(String(to))
  })
  await fc.assert(property, SETTINGS)
  expect(marked).toBeGreaterThan(0)
})
