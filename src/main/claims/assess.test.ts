import { expect, test } from 'vitest'
import { excerptsWith } from '@testing/excerpts'
import type { Asker } from '../agent/context'
import type { Entailment, Inference } from '../models/encoders/types'
import { checkAgainstEvidence } from './assess'
import { evidenceFor } from './local-judge'

const TOLD = 'The harbour trust spent 4.2 million pounds on the new pier in 2021.'

/** With no chat model, and a checking model that answers as it is told. */
function askerWith(answer: ((claim: string) => Entailment) | null): Asker & { asked: Inference[] } {
  const asked: Inference[] = []
  return {
    asked,
    contextTokens: 32_000,
    left: () => ({ calls: Infinity, tokens: Infinity }),
    ask: () => Promise.resolve(null),
    entail(inferences) {
      asked.push(...inferences)
      return Promise.resolve(answer && inferences.map(({ claim }) => answer(claim)))
    },
  }
}

const weigh = (asker: Asker, evidence: string, ...claims: string[]) =>
  checkAgainstEvidence(
    asker,
    claims.map((text) => ({ text, cited: excerptsWith(evidence) })),
  )

test('code settles what it can, and tells a changed figure from one that is merely missing', async () => {
  const asker = askerWith(null)
  const weighed = await weigh(
    asker,
    TOLD,
    TOLD,
    'The harbour trust spent 5.2 million pounds on the new pier.',
    'Some 300 boats moor there.',
    'The trust called it “a pier for the ages”.',
    'The new pier cost the trust £4,200,000.',
  )
  expect(weighed).toMatchObject([
    { verdict: 'quoted', judge: 'code' },
    { verdict: 'unsupported', fault: 'figure', isContradicted: true },
    { verdict: 'unchecked', unfound: ['300'], isContradicted: false },
    { verdict: 'unsupported', fault: 'misquote', isContradicted: false },
    { verdict: 'unchecked', judge: null },
  ])
  expect(asker.asked).toHaveLength(1)
})

test('the local model’s word counts together with how much of the claim the evidence has', async () => {
  const answers: Record<string, Entailment> = {
    'The harbour trust spent millions on a new pier.': { implies: 0.95, denies: 0 },
    'The harbour trust spent nothing on the new pier.': { implies: 0.03, denies: 0.96 },
    'The harbour trust spent millions on the new pier despite protests.': { implies: 0.001, denies: 0.01 },
    'Angry fishermen blockaded the town hall over the pier.': { implies: 0.6, denies: 0.1 },
  }
  expect(
    await weigh(
      askerWith((claim) => answers[claim]!),
      TOLD,
      ...Object.keys(answers),
    ),
  ).toMatchObject([
    { verdict: 'supported', judge: 'local' },
    { verdict: 'unsupported', judge: 'local', isContradicted: true },
    { verdict: 'partly', judge: 'local', isContradicted: false },
    { verdict: 'unsupported', judge: 'local', isContradicted: false },
  ])
})

test('the local model is never asked about another language', async () => {
  const asker = askerWith(() => ({ implies: 0.99, denies: 0 }))
  const german = 'Die Stadt hat für den Hafen nicht mehr als die Hälfte der Kosten übernommen.'
  const weighed = [...(await weigh(asker, german, 'The town paid half.')), ...(await weigh(asker, TOLD, german))]
  expect([weighed.map(({ verdict }) => verdict), asker.asked]).toEqual([['unchecked', 'unchecked'], []])
})

test('of a long text, the judge gets the sentences that bear on the claim, and its figure however it is written', () => {
  const filler = Array.from(
    { length: 100 },
    (_, index) => `The pier had a gull on it, g${'u'.repeat(index)}ll and all.`,
  )
  const [who, sum] = ['The harbour trust rebuilt the pier.', 'It came to £4,200,000.']
  const evidence = evidenceFor('The trust rebuilt the pier for 4.2 million.', [[sum, ...filler, who].join(' ')], 40)
  expect(evidence.split('\n').filter((line) => !line.includes('gull'))).toEqual([sum, who])
  expect(evidence.length).toBeLessThan(250)
})
