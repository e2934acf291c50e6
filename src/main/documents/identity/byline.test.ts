import { expect, test } from 'vitest'
import { authorsIn, namesIn } from './byline'

test.each([
  'Ada Lovelace* and Charles Babbage†',
  'By Ada Lovelace, Member, IEEE, and Charles Babbage',
  // A widely spaced line comes in pieces, with commas between them.
  'Ada Lovelace,‡ and, Charles Babbage',
])('%s names two people', (byline) => {
  expect(namesIn(byline)).toEqual(['Ada Lovelace', 'Charles Babbage'])
})

test.each([
  [
    [
      'Ada Lovelacea, Charles',
      'Babbageb, and Mary Somerville a,b',
      'aUniversity of London',
      'bUniversity of Cambridge',
    ],
  ],
  [['Ada Lovelace a,*, Charles Babbage a,b, Mary Somerville b', 'a University of London', 'b University of Cambridge']],
  [['Ada Lovelace, Charles Babbage and Mary Somerville', 'University of London', 'Abstract', 'e Mail on request']],
])('letters that point to affiliations are no part of a name: %s', (texts) => {
  const lines = texts.map((text) => ({ text, size: 10, font: 'Serif' }))
  expect(authorsIn(lines, '', [])).toEqual(['Ada Lovelace', 'Charles Babbage', 'Mary Somerville'])
})

test('a line of prose that starts with "a" takes no letter off a name', () => {
  const lines = ['Augusta Ada', 'Abstract', 'a Difference Engine is'].map((text) => ({ text, size: 10, font: 'Serif' }))
  expect(authorsIn(lines, '', [])).toEqual(['Augusta Ada'])
})
