import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { matchesIn } from './matches'

const found = (text: string, query: string) => matchesIn(text, query).map(({ start, end }) => text.slice(start, end))

test.each([
  ['Café, CAFE and cafe', 'café', ['Café', 'CAFE', 'cafe']],
  ['the crew’s\n  hours at −15', "crew's hours at -15", ['crew’s\n  hours at −15']],
  ['a (b) c.* d', '(b) c.*', ['(b) c.*']],
  ['😀 Tiếng Việt', 'viet', ['Việt']],
  ['かがみ', 'が', ['が']],
  ['anything', '  ', []],
])('in %j, %j', (text, query, matches) => expect(found(text, query)).toEqual(matches))

test('any text finds itself', async () => {
  const texts = fc.string({ unit: 'grapheme', minLength: 1 }).map((text) => text.normalize().trim())
  await fc.assert(
    fc.property(texts.filter(Boolean), (text) => {
      expect(found(text, text)).toEqual([text])
    }),
    { seed: 1 },
  )
})
