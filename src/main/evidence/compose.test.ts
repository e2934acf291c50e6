import { expect, test } from 'vitest'
import { sentencesOf, textOf } from '@shared/report-reading'
import { excerptsWith } from '@testing/excerpts'
import { composeDraft } from './compose'

const EXCERPTS = excerptsWith(
  'It is not true that the ferry lost money. Costs fell by 1.5 percent.',
  'The data is at https://example.org/data for all to see [12].',
  'Eleven sailings were cancelled.',
)

function read(markdown: string) {
  const draft = composeDraft(markdown, EXCERPTS, 'Fallback')
  return sentencesOf(draft.blocks).map((sentence) => ({
    text: textOf(sentence),
    verdict: sentence.verdict,
    pages: sentence.citations.map((number) => draft.citations[number - 1]?.page),
  }))
}

test('numbers citations in order of first use', () => {
  const draft = composeDraft('# Ferry\n\nSome were cancelled [E3]. Costs fell [E1][E3].', EXCERPTS, 'Fallback')
  expect(draft.title).toBe('Ferry')
  expect(draft.citations.map(({ number, quote }) => [number, quote])).toEqual([
    [1, EXCERPTS[2]?.quote],
    [2, EXCERPTS[0]?.quote],
  ])
  expect(sentencesOf(draft.blocks).map(({ citations }) => citations)).toEqual([[1], [1, 2]])
})

test.each([
  ['Costs fell [E1, E3]. Next.', [1, 3]],
  ['Costs fell.[E1][E3] Next.', [1, 3]],
  ['Costs fell. [E1; E3] Next.', [1, 3]],
  ['Costs [e1] fell [E1-E3]. Next.', [1, 2, 3]],
  ['Costs fell【E2】. Next.', [2]],
  ['Costs fell[^E2]. Next.', [2]],
  ['Costs fell **[E1 and E2]**. Next.', [1, 2]],
])('reads the aliases in %j', (markdown, pages) => {
  expect(read(markdown)).toEqual([
    { text: 'Costs fell.', verdict: 'unchecked', pages },
    { text: 'Next.', verdict: 'uncited', pages: [] },
  ])
})

test.each([
  'Costs fell [E1][E99].',
  'Costs fell [E1] [7].',
  'Costs fell https://invented.example/report [E1].',
  'Costs [fell](https://invented.example) [E1].',
  'Costs fell [E1](https://invented.example).',
  'Costs fell ![](https://invented.example/pixel.png) [E1].',
  'Costs fell <https://invented.example> [E1].',
])('removes what %j made up, flags the sentence and keeps its real citation', (markdown) => {
  const [sentence] = read(markdown)
  expect(sentence).toMatchObject({ verdict: 'unsupported', pages: [1] })
  expect(sentence?.text).toMatch(/^Costs fell\s*\.$/)
})

test('keeps an address that a source gives, as text', () => {
  expect(read('See https://example.org/data [12] [E2].')).toEqual([
    { text: 'See https://example.org/data.', verdict: 'unchecked', pages: [2] },
  ])
})

test.each([
  ['Costs fell by 1.5 percent [E1].', 'quoted'],
  ['“Costs fell by 1.5 percent.” [E1]', 'quoted'],
  ['the ferry lost money [E1].', 'unchecked'],
  ['It says “not true that the ferry lost money” [E1].', 'unchecked'],
  ['It says “the ferry was a great success” [E1].', 'unsupported'],
  ['The findings are these:', null],
])('judges %j as %s', (markdown, verdict) => {
  expect(read(markdown)[0]?.verdict).toBe(verdict)
})

test('keeps HTML as text, and drops the writer’s own bibliography', () => {
  expect(read('<script>alert(1)</script> ran [E1].\n\n## References\n\n1. Invented, 2020.')).toEqual([
    { text: '<script>alert(1)</script> ran.', verdict: 'unchecked', pages: [1] },
  ])
})

test('squares a ragged table, inside a fenced reply', () => {
  const { blocks } = composeDraft('```markdown\n# T\n| A | B |\n|-|-|\n| x |\n| y | fell | [E1] |\n```', EXCERPTS, '')
  expect(blocks).toMatchObject([{ type: 'table', header: ['A', 'B', ''], rows: [{ length: 3 }, { length: 3 }] }])
})
