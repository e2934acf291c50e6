import { expect, it } from 'vitest'
import { documentOf, outlineOf } from '@testing/documents'

const TABLE = ['header-row: Mill | Sacks', 'row: North, old | 1,5', 'row: South | 2,5']

it.each([
  ['commas', 'Mill,Sacks\n"North, old","1,5"\nSouth,"2,5"'],
  ['spaces after commas', 'Mill, Sacks\n"North, old", "1,5"\nSouth, "2,5"'],
  ['semicolons', 'Mill;Sacks\r\nNorth, old;1,5\r\nSouth;2,5\r\n'],
  ['tabs', 'Mill\tSacks\nNorth, old\t1,5\nSouth\t2,5'],
  ['a declared separator', 'sep=:\nMill:Sacks\nNorth, old:1,5\nSouth:2,5'],
  ['empty rows and columns', ';;;\n;Mill;Sacks;\n\n;North, old;1,5;\n;;;\n;South;2,5;'],
  ['a quoted line break', 'Mill;Sacks\n"North,\nold";1,5\nSouth;2,5'],
])('reads a table with %s', async (_, source) => {
  expect(await outlineOf('a.csv', source)).toEqual(TABLE)
})

it('finds the header under a title', async () => {
  const source = 'Output, by mill;\n\nMill;Sacks\nNorth, old;1,5\nSouth;2,5'
  expect(await outlineOf('a.csv', source)).toEqual(['paragraph: Output, by mill', ...TABLE])
  expect((await documentOf('a.csv', source)).title).toBe('Output, by mill')
})

it('keeps ragged rows, and the place of an empty cell', async () => {
  expect((await documentOf('a.csv', 'a,b,c\n1,,3\n4\n5,6,7,8')).text).toBe('a | b | c\n1 | | 3\n4\n5 | 6 | 7 | 8')
})

it('takes no row of figures for a header', async () => {
  expect(await outlineOf('a.csv', '1,2\n3,4')).toEqual(['row: 1 | 2', 'row: 3 | 4'])
})

it('keeps the rows after a quote that is never closed, and warns', async () => {
  expect(await documentOf('a.csv', 'a,b\n"x,1\ny,2')).toMatchObject({
    text: 'a | b\n"x | 1\ny | 2',
    warning: 'A quotation mark is never closed, so quoted cells may be split wrongly.',
  })
})
