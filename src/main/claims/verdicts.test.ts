import { expect, test } from 'vitest'
import { unmatchedQuotations } from './verdicts'

const SOURCE = ['The mayor called the pier a gift to our grandchildren, and worth every penny that it cost.']

test.each([
  ['She called it “a gift to our grandchildren”.', []],
  ['It was "a gift … worth every penny".', []],
  ['She called it “a burden on our grandchildren”.', ['a burden on our grandchildren']],
  ['She said: "We owe this one to Aldermoor".', ['We owe this one to Aldermoor']],
  ['Sie nannte es „ein Geschenk für unsere Enkel“.', ['ein Geschenk für unsere Enkel']],
  ['The "Courier" said that she had called it a "gift".', []],
  ['It is told in "The Pier at the End of the World: Part 2".', []],
])('%s', (sentence, unmatched) => {
  expect(unmatchedQuotations(sentence, SOURCE)).toEqual(unmatched)
})

test.each(['She said “we are honored to recognize it”.', 'It is a classic “wait and see for now” approach.'])(
  '%s misquotes nobody',
  (sentence) => {
    expect(unmatchedQuotations(sentence, ['We are honoured to recognise it.'])).toEqual([])
  },
)
