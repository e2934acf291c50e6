import { expect, test } from 'vitest'
import { asksForOverview, isVague } from './questions'
import { termsOf } from './terms'

test.each([
  ['What do the documents say about the ferry’s running costs?', ['ferry', 'running', 'costs']],
  ['"battery" NEAR(cost) OR -title:* ^x', ['battery', 'near', 'cost', 'title', 'x']],
  ['What did WHO tell us?', ['who']],
  ['Cold War origins', ['cold', 'war', 'origins']],
  ['Wie hoch war die Miete in der Stadt?', ['miete', 'stadt']],
  ['用地指标是多少？', ['用地', '地指', '指标']],
])('the terms of %j', (question, words) => {
  expect(termsOf(question).map(({ word }) => word)).toEqual(words)
})

test.each([
  ['Tell me more', true, false],
  ['batteries', true, false],
  ['What is BM25?', false, false],
  ['Summarise these files', false, true],
  ['What are these documents about?', false, true],
  ['Give me a summary of all the documents in plain English', false, true],
  ['Write an executive summary of these files for my manager', false, true],
  ['Summarise the battery tests', false, false],
  ['Summarise the risks in these documents', false, false],
  ['Summarise all the documents about dredging', false, false],
])('%j: vague %s, overview %s', (question, vague, overview) => {
  expect([isVague(question), asksForOverview(question)]).toEqual([vague, overview])
})
