import { expect, test } from 'vitest'
import { reasonToIgnore } from './file-problems'

test('what a system keeps on a drive is none of the user’s documents', () => {
  const names = [
    '$RECYCLE.BIN',
    '$Recycle.Bin',
    'System Volume Information',
    'Icon\r',
    '.Trashes',
    'Icon',
    '$ prices.csv',
  ]
  expect(names.filter((name) => reasonToIgnore(name) === null)).toEqual(['Icon', '$ prices.csv'])
})
