import { expect, it } from 'vitest'
import { documentOf, outlineOf } from '@testing/documents'
import { read as readText } from './text'

it('joins wrapped lines, and keeps headings, items and short lines apart', async () => {
  const source = `Tide mills
==========

The mill stood at the mouth of the river, close to
Harbour Lane, and it ground corn on every ebb tide
until 1920.
A new paragraph starts here.

- Oil the wheel
- Clear the sluice

Date: 3 May
Place: The quay
`
  expect(await outlineOf('a.txt', source)).toEqual([
    'heading: Tide mills',
    'paragraph: The mill stood at the mouth of the river, close to Harbour Lane, and it ground corn on every ebb tide until 1920.',
    'paragraph: A new paragraph starts here.',
    'item: - Oil the wheel',
    'item: - Clear the sluice',
    'paragraph: Date: 3 May',
    'paragraph: Place: The quay',
  ])
})

it('reads lines with tabs as a table', async () => {
  expect(await outlineOf('a.txt', 'Year\tSacks\n1820\t40')).toEqual(['header-row: Year | Sacks', 'row: 1820 | 40'])
})

it('removes controls and terminal escapes, expands ligatures and composes accents', async () => {
  const { text } = await documentOf('a.txt', 'The \x1b[31mﬁrst\x1b[0m cafe\u0301\0 is \u202Eopen\x07.')
  expect(text).toBe('The first café is open.')
})

it.each([
  [
    'Tidal power in small harbours: what ten years of running costs have shown.',
    'Tidal power in small harbours: what ten years of running costs have shown',
  ],
  ['To the harbour board,', null],
  ['We met at noon. It rained.', null],
])('above a long paragraph, %j gives the title %j', (line, title) => {
  const bytes = Buffer.from(`${line}\n\n${'The turbine ran all winter. '.repeat(20)}`)
  expect(readText({ bytes, name: 'a.txt', password: null }).title).toBe(title)
})
