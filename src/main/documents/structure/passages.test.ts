import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { documentOf } from '@testing/documents'
import { assembleDocument } from '../assemble'
import { rowBlock, type DraftBlock } from '../reader'
import { documentSchema } from '../types'
import { cutPassages } from './passages'

async function passagesOf(name: string, source: string) {
  const { passages, text } = await documentOf(name, source)
  return passages.map(({ kind, context, start, end }) => ({ kind, context, text: text.slice(start, end) }))
}

it('gives prose its heading and rows their header', async () => {
  expect(await passagesOf('a.md', '# One\n\nFirst.\n\nSecond.\n\n# Two\n\nThird.\n\n|A|B|\n|-|-|\n|1|2|')).toEqual([
    { kind: 'prose', context: 'One', text: 'First.\n\nSecond.' },
    { kind: 'prose', context: 'Two', text: 'Third.' },
    { kind: 'table', context: 'Two\nA | B', text: '1 | 2' },
  ])
})

it.each([
  ['their periods', 'In CHF, 2023\n\nTABLE\n\nIn CHF, 2022\n\nTABLE', ['2023\nIn CHF\nA | B', '2022\nIn CHF\nA | B']],
  ['their headings', '# North\n\nTABLE\n\n# South\n\nTABLE', ['North\nA | B', 'South\nA | B']],
  [
    'the captions that stand below',
    'TABLE\n\nTable 1: North\n\nTABLE\n\nTable 2: South',
    ['Table 1: North\nA | B', 'Table 2: South\nA | B'],
  ],
])('gives tables with the same header %s', async (_, source, contexts) => {
  const passages = await passagesOf('a.md', source.replaceAll('TABLE', '|A|B|\n|-|-|\n|1|2|'))
  expect(passages.filter(({ kind }) => kind === 'table').map(({ context }) => context)).toEqual(contexts)
})

it('keeps both tiers of a header whose cells are not merged', async () => {
  const passages = await passagesOf('a.csv', 'Tonnes,,2023,,2022\n,Oats,Rye,Oats,Rye\nNorth,1," — ",3,4')
  expect(passages.at(-1)).toEqual({
    kind: 'table',
    context: 'Tonnes | 2023 › Oats | 2023 › Rye | 2022 › Oats | 2022 › Rye',
    text: 'North | 1 | — | 3 | 4',
  })
})

it('makes a passage of headings that head nothing', async () => {
  expect(await passagesOf('a.md', '# One\n\n## Two')).toEqual([{ kind: 'prose', context: null, text: 'One\n\nTwo' }])
})

it('shares a long paragraph among passages of whole sentences', async () => {
  const passages = await passagesOf('a.txt', 'The wheel turned on every ebb tide for many years. '.repeat(40))
  expect(passages.map(({ text }) => text.length)).toEqual([866, 611, 560])
})

it('carries a table’s header onto the next page', () => {
  const blocks: DraftBlock[] = [
    { ...rowBlock(['A', 'B'], true), page: 1 },
    { ...rowBlock(['1', '2']), page: 1 },
    { kind: 'furniture', text: 'Page 1', page: 1 },
    { ...rowBlock(['3', '4']), page: 2 },
  ]
  expect(assembleDocument('pdf', { ok: true, title: null, blocks, pageCount: 2 }).passages).toMatchObject([
    { page: 1, context: 'A | B' },
    { page: 1, kind: 'furniture' },
    { page: 2, context: 'A | B' },
  ])
})

it('keeps every range in order and every word findable, whatever the blocks', async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'The mill turned. ',
      ' | ',
      '\n',
      ' ',
      '\u3000',
      '😀'.repeat(350),
      'word '.repeat(150),
      'References',
    ),
    fc.string({ unit: 'binary' }),
  )
  const block = fc.record({
    kind: fc.constantFrom('heading', 'paragraph', 'header-row', 'row', 'code', 'reference', 'furniture'),
    text: fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join('')),
    page: fc.integer({ min: 1, max: 4 }),
  })
  await fc.assert(
    fc.property(fc.array(block, { maxLength: 12 }), (drafts) => {
      const given = drafts.map((one) =>
        one.kind.endsWith('row') ? { ...one, ...rowBlock(one.text.split('|'), one.kind !== 'row') } : one,
      )
      const draft = { ok: true as const, title: null, blocks: given.toSorted((a, b) => a.page - b.page), pageCount: 4 }
      const { text, pages, blocks, passages } = documentSchema.parse(assembleDocument('pdf', draft))
      expect(text.isWellFormed() && text === text.normalize('NFC')).toBe(true)
      expect(text).not.toMatch(/[^\P{Cc}\n\t]/u)
      expect(pages.map(({ page }) => page)).toEqual([1, 2, 3, 4])
      const sentences = passages.flatMap((passage) => passage.sentences)
      for (const ranges of [pages, blocks, passages, sentences]) {
        const offsets = ranges.flatMap(({ start, end }) => [start, end])
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b))
      }
      for (const { start, end } of sentences) {
        expect(text.slice(start, end)).toMatch(/^\S(?:[^]{0,598}\S)?$/)
        expect(text.slice(start, end).isWellFormed()).toBe(true)
      }
      for (const { start, end, page } of passages) {
        expect(pages.find((range) => range.start <= start && end <= range.end)?.page).toBe(page)
        expect(end - start).toBeLessThanOrEqual(900)
      }
      for (const { kind, start, end } of blocks) {
        const whole = text.slice(start, end)
        const labels = kind === 'header-row' ? whole.split('|').map((label) => label.trim()) : [whole]
        if (passages.some(({ context }) => labels.every((label) => context?.includes(label)))) continue
        const inside = sentences.filter((range) => range.start >= start && range.end <= end)
        const quoted = inside.map((range) => text.slice(range.start, range.end)).join('')
        // Furniture that repeats is in a passage only once.
        if (kind === 'furniture' && quoted === '') continue
        expect(quoted.replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''))
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})

it('puts a passage under a section that only the outline knows', () => {
  const text = 'Opinion\n\nIt is fair.\n\nBalance Sheet\n\nCash was high.'
  const blocks = [...text.matchAll(/.+/g)].map(({ 0: line, index: start }) => ({
    kind: start === 0 ? 'heading' : 'paragraph',
    start,
    end: start + line.length,
  }))
  const outline = [{ level: 1, title: 'Balance Sheet', page: null, start: text.indexOf('Balance') }]
  expect(cutPassages({ text, blocks, outline, pages: [], tables: [] }).map(({ section }) => section)).toEqual([
    'Opinion',
    'Balance Sheet',
  ])
})
