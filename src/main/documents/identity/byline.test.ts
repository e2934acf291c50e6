import { expect, test } from 'vitest'
import { namesIn } from './byline'

test.each([
  'Ada Lovelace* and Charles Babbage†',
  'By Ada Lovelace, Member, IEEE, and Charles Babbage',
  // A widely spaced line comes in pieces, with commas between them.
  'Ada Lovelace,‡ and, Charles Babbage',
])('%s names two people', (byline) => {
  expect(namesIn(byline)).toEqual(['Ada Lovelace', 'Charles Babbage'])
})
