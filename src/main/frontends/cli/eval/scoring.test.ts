import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { cellOf } from '@shared/format/csv'
import { capAfter, hasRoomForAnother } from './evaluation'
import { matchAnswer } from './measures'

test.each([
  ['the Rhône', 'It lies on RHONE’s left bank.', true],
  ['£212,000', 'It saved 212000 pounds.', true],
  ['96', 'She completed 96.7% of them.', false],
  ['art', 'It has many parts.', false],
  ['New York', 'York is new.', false],
  ['東京', '首都は東京です。', true],
])('"%s" in "%s": %s', (answer, body, isFound) => {
  expect(matchAnswer('Where?', ['something else', answer], body).answerInReport).toBe(isFound)
})

test('an answer far down a report is not in its opening, and one that the question names is not looked for', () => {
  expect(matchAnswer('Who?', ['Ada'], `${'Filler words. '.repeat(25)}Ada did.`)).toEqual({
    answerInReport: true,
    answerInOpening: false,
    yesNoRight: null,
  })
  expect(Object.values(matchAnswer('Is Rome or Oslo older?', ['Rome'], 'Oslo is older than Rome.'))).toEqual([
    null,
    null,
    null,
  ])
})

test.each([
  ['no', 'No, they differ.', true],
  ['Yes.', 'Yes. Both are.', true],
  ['no', 'Yes, there is no doubt.', false],
  ['no', 'No passage bears on this.', false],
  ['no', 'No-one knows.', false],
])('"%s" is answered by "%s": %s', (answer, body, yesNoRight) => {
  expect(matchAnswer('Are they?', [answer], body)).toEqual({ answerInReport: null, answerInOpening: null, yesNoRight })
})

test('no cell can become a formula, even where a semicolon or a tab ends it', () => {
  const texts = ['=1+1', ' +1', '\t-1', '\r@SUM(A1)', 'a;=1', 'a;"=1', 'a\t=1', 'a\n=1', '＝1', 'a","=1']
  const line = texts.map(cellOf).join(',')
  const [cells] = parse(line)
  expect(cells).toHaveLength(texts.length)
  for (const piece of cells!.flatMap((cell) => cell.split(/[;\t\r\n]/))) expect(piece).not.toMatch(/^[\s"]*[=+\-@＝]/)
  expect([-1.5, null, true, 'a "b" - c'].map(cellOf)).toEqual(['-1.5', '', '1', '"a ""b"" - c"'])
})

test('a task gets what the others leave, within the cap on one run, and starts only if an average one fits', () => {
  const used = [0.25, 0.5].map((costUsd) => ({ inputTokens: 900, outputTokens: 100, costUsd }))
  const dollars = (costUsd: number | null) => ({ costUsd, tokens: null })
  expect(capAfter(used, dollars(1), dollars(null))).toEqual(dollars(0.25))
  expect(capAfter(used, { costUsd: 1, tokens: 5000 }, dollars(0.1))).toEqual({ costUsd: 0.1, tokens: 3000 })
  expect(capAfter(used, dollars(0.75), dollars(null))).toBeNull()
  expect([1, 1.2, null].map((cap) => hasRoomForAnother(used, dollars(cap)))).toEqual([false, true, true])
})
