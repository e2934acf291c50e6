import { expect, test } from 'vitest'
import { withoutSharedOpening } from './cited-words'

test.each([
  [['', 'Year ended June 30, › 2022', 'Year ended June 30, › 2023'], 'Year ended June 30', ['', '2022', '2023']],
  [['Item', 'Ferries › Fuel', 'Ferries › Crew'], 'Ferries', ['Item', 'Fuel', 'Crew']],
  [['Item', 'Net sales', 'Net income'], '', ['Item', 'Net sales', 'Net income']],
  [['', 'June 30, 2022', 'July 1, 2023'], '', ['', 'June 30, 2022', 'July 1, 2023']],
])('the headings %j share "%s"', (headings, opening, columns) => {
  expect(withoutSharedOpening(headings)).toEqual({ opening, columns })
})
