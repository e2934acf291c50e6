import { expect, test } from 'vitest'
import { asData } from '@shared/format/escaping'
import { isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import { excerptsWith } from '@testing/excerpts'
import { compose, tidy } from './compose'
import { asWritten, claimsIn, publish } from './manuscript'

const EXCERPTS = excerptsWith(
  'It is not true that the ferry lost money. Costs fell by 1.5 percent.',
  'The data is at https://example.org/data for all to see [12].',
  'Eleven sailings were cancelled.',
  'Fuel cost £298,000 before and £141,000 after.',
)

const composeDraft = (markdown: string) => publish(compose(markdown, EXCERPTS, ['What happened in 2031?']))

function read(markdown: string) {
  const draft = composeDraft(markdown)
  return sentencesOf(draft.blocks).map((sentence) => ({
    text: textOf(sentence),
    verdict: sentence.unfound ? 'unfound' : sentence.verdict,
    pages: sentence.citations.map((number) => draft.citations[number - 1]?.page),
  }))
}

test('cites a whole sentence that the writer copied without its alias, and no part of one', () => {
  const [whole, part] = ['Fuel cost £298,000 before and £141,000 after.', 'is not true that the ferry lost money.']
  expect(read(`${whole}\n\n${part}`).map(({ verdict }) => verdict)).toEqual(['quoted', 'uncited'])
})

test('drops the flags that a revision copied from the earlier draft', () => {
  expect(read('It cost 9 million. {uncited: “9 million” is in no cited passage.}')).toMatchObject([
    { text: 'It cost 9 million.', verdict: 'uncited' },
  ])
})

test('numbers citations in order of first use', () => {
  const draft = composeDraft('# Ferry\n\nSome were cancelled [E3]. Costs fell [E1][E3].')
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
  expect(read('<script>alert(1)</script> ran [E1].\n\n## References\n\n1. [E1] Invented, 2020.')).toEqual([
    { text: '<script>alert(1)</script> ran.', verdict: 'unchecked', pages: [1] },
  ])
})

test('squares a ragged table, inside a fenced reply', () => {
  const { blocks } = composeDraft('```markdown\n# T\n| A | B |\n|-|-|\n| x |\n| y | fell | [E1] |\n```')
  expect(blocks).toMatchObject([{ type: 'table', header: ['A', 'B', ''], rows: [{ length: 3 }, { length: 3 }] }])
})

test.each([
  ['Eleven were cancelled [E3].', 'unchecked', null],
  ['Twelve boats sank [E3].', 'unchecked', expect.stringContaining('“Twelve” is not in the cited passage')],
  ['The switch looks wise [A].', 'analysis', null],
  ['Nothing is known of 2031 [A].', 'analysis', null],
  ['It will save £900,000 [A].', 'unchecked', expect.stringContaining('in no cited passage')],
  ['It will save £900,000.', 'uncited', expect.stringContaining('in no cited passage')],
  ['Fuel fell by £157,000 [E4].', 'unchecked', null],
  ['It fell 53% [E4][= (298000 - 141000) / 298000 * 100], to 47% [= 141000 / 298000 * 100].', 'unchecked', null],
  ['It saved £157,000 [E4][= 298 - 141].', 'unchecked', null],
  ['Fuel fell by £175,000 [E4][= 298,000 - 141,000].', 'unchecked', expect.stringContaining('gives 157,000')],
  ['It fell 53% to £114,000 [E4][= (298 - 141) / 298].', 'unchecked', expect.stringContaining('“£114,000” is not')],
  ['Fuel fell by £200,000 [E4][= 341,000 - 141,000].', 'unchecked', expect.stringContaining('“£200,000” is not')],
])('code finds %j %s', (markdown, verdict, reason) => {
  expect(sentencesOf(composeDraft(markdown).blocks)).toMatchObject([{ verdict, reason }])
})

test('a cell is held to its row’s citation', () => {
  expect(read('| Fuel | Before | After |\n|-|-|-|\n| Diesel | £299,000 | £141,000 [E4] |')).toEqual([
    { text: 'Diesel', verdict: null, pages: [] },
    { text: '£299,000', verdict: 'unfound', pages: [4] },
    { text: '£141,000', verdict: 'unchecked', pages: [4] },
  ])
})

test('empty sections and repeated sentences are left out', () => {
  const said = 'Several of the winter sailings had to be cancelled [E3].'
  const { blocks } = composeDraft(`## One\n${said}\n## Two\n### Sub\n${said}\n## Gaps`)
  expect(tidy(blocks)).toMatchObject([{ text: 'One' }, { type: 'paragraph' }])
})

test.each(['## Conflicts\n\nNone.', '## Sources\n\nThe loan seems the safer source of money [A].'])(
  'no word hides %j',
  (markdown) => {
    expect(tidy(composeDraft(markdown).blocks)).toMatchObject([{ type: 'heading' }, { type: 'paragraph' }])
  },
)

test('a bibliography goes with its heading', () => {
  const { blocks } = composeDraft(
    'Some were cancelled [E3].\n\n## Sources\n\n- [E3] The ferry’s log\n- Author (2020). Tides.',
  )
  expect(blocks).toMatchObject([{ type: 'paragraph' }])
})

test('a table that is shown to a model again keeps its columns', () => {
  const table = '| Route | Fate |\n| - | - |\n| North \\| South | Some were cancelled [E3]. |'
  expect(asWritten(compose(table, EXCERPTS, []).blocks, () => '')).toBe(table)
})

test('a derived figure may be restated above its arithmetic, and built on below it', () => {
  const markdown =
    'It saved £157,000 [E4]. That is 53% [= 157,000 / 298,000]. So: £157,000 [E4][= 298,000 - 141,000]. Not £158,000 [A].'
  expect(
    sentencesOf(composeDraft(markdown).blocks).map(({ verdict, calculations }) => [verdict, calculations]),
  ).toEqual([
    ['unchecked', ['298,000 - 141,000']],
    ['unchecked', ['(298,000 - 141,000) / 298,000']],
    ['unchecked', ['298,000 - 141,000']],
    ['unchecked', undefined],
  ])
})

test('a sentence takes on no arithmetic but its own, and cites the inputs of that', () => {
  const draft = composeDraft(
    'It saved £157,000 [E4][= 298,000 - 141,000]. Nothing changed [= 298,000 - 298,000]. It had 0 faults [A]. So £157,000 was saved.',
  )
  expect(sentencesOf(draft.blocks).slice(2)).toMatchObject([
    { unfound: ['0'], citations: [] },
    { citations: [1], calculation: { value: 157_000, inputs: [{ value: 298_000 }, { value: 141_000 }] } },
  ])
  expect(sentencesOf(draft.blocks)[2]?.calculation).toBeUndefined()
})

test('“next year” is read from its source’s date', () => {
  const excerpts = excerptsWith('A free tier is due next year.').map((excerpt) => ({
    ...excerpt,
    published: '2019-11-19',
  }))
  const { blocks } = compose('It is due in 2020 [E1]. It is due in 2021 [E1].', excerpts, [])
  expect(sentencesOf(blocks).map(({ unfound }) => unfound)).toEqual([undefined, ['2021']])
})

test.each([
  '## The ferry cost 97 million',
  '**The director was jailed for fraud.**',
  '| Year | Fuel |\n|-|-|\n| It lost 55 million | £141,000 [E4] |',
  '| Year | Fuel in 1987 |\n|-|-|\n| Last | £141,000 [E4] |',
  '```\n73 million [E9] https://invented.example/x [1]\n```',
])('there is no hiding a claim in %j', (markdown) => {
  const { blocks } = composeDraft(markdown)
  expect(sentencesOf(blocks).filter(isDoubt)).toHaveLength(1)
  expect(JSON.stringify(blocks)).not.toContain('invented.example')
})

test('a section about sources is not taken for a bibliography', () => {
  expect(read('## Sources\n\nThe money came from a loan [E1].')).toMatchObject([
    { text: 'The money came from a loan.' },
  ])
})

test('sets formulas as maths, and leaves prices and code alone', () => {
  const markdown = String.raw`The law is \(E = mc^2\) [A]. Fares run from $4 to $5 for $x_i$ [A]. Use ${'`$a_b$`'} [A].

\[ \frac{a}{2} \]

$$p = 0.73$$`
  const [paragraph, formula, claim] = compose(markdown, [], ['4 5']).blocks
  const spans = sentencesOf([paragraph!]).flatMap((sentence) => sentence.spans)
  expect(spans.filter(({ style }) => style !== 'plain')).toEqual([
    { style: 'math', text: 'E = mc^2' },
    { style: 'math', text: 'x_i' },
    { style: 'code', text: '$a_b$' },
  ])
  expect(sentencesOf([paragraph!]).map(({ verdict }) => verdict)).toEqual(['analysis', 'analysis', 'analysis'])
  expect(formula).toEqual({ type: 'math', tex: String.raw`\frac{a}{2}` })
  expect(sentencesOf([claim!])).toMatchObject([{ verdict: 'uncited' }])
})

test.each([
  ['$$\nE = mc^2\n$$ [E1]', 'E = mc^2'],
  ['\\[ E = mc^2 \\] [E1]', 'E = mc^2'],
  ['It is $x = y [E1]$.', 'x = y'],
  ['\\[\na \\\\[2pt]\n- b\n\\] [E1]', 'a \\\\[2pt] - b'],
  ['$$ is the price band [E1].', undefined],
])('a formula keeps its citation, and swallows nothing after it: %j', (formula, tex) => {
  const { blocks } = compose(`\`\`\`markdown\n# Laws\n\n${formula}\n\n## Next\n\nMore [A].\n\`\`\``, [], [])
  expect(blocks.map(({ type }) => type)).toEqual(['paragraph', 'heading', 'paragraph'])
  const { spans, verdict } = sentencesOf(blocks)[0]!
  expect(spans.find(({ style }) => style === 'math')?.text).toBe(tex)
  // There is no such evidence, so the citation shows as a flag.
  expect(verdict).toBe('unsupported')
})

test('a figure does not escape the check by being set as maths', () => {
  const { blocks } = compose(String.raw`There were \(n = 42\) [A]. It is \(x^{12} + 10^{-3}\) [A].`, [], [])
  expect(sentencesOf(blocks).map(({ unfound }) => unfound)).toEqual([['42'], undefined])
})

test.each([', ', ' '])('a long list of citations that is still being written is only text (%j)', (gap) => {
  const open = `It is so [${Array.from({ length: 40 }, (_, index) => `E${index + 10}`).join(gap)}`
  expect(compose(open, [], []).blocks).toMatchObject([{ sentences: [{ spans: [{ text: open }] }] }])
})

test('a name with digits is no figure, and is left to the judge', () => {
  expect(read('The KW25 missed eleven sailings [E3].')).toMatchObject([{ verdict: 'unchecked' }])
})

test('a sentence copied from a prompt has the source’s own characters, and counts as quoted', () => {
  const quote = 'Where a<b holds, the ‹old› page ends in <br> or </p>.'
  const copied = asData(`# On a<b\n\n${quote} [E1]\n\n\`\`\`\n<p>\n\`\`\``)
  expect(copied).not.toContain('<')
  const { title, blocks } = compose(copied, excerptsWith(quote), [])
  expect([title, blocks[1]]).toEqual(['On a<b', { type: 'code', text: '<p>' }])
  expect(sentencesOf(blocks).map((one) => [textOf(one), one.verdict])).toEqual([[quote, 'quoted']])
})

test('a cell is judged and repaired with the unit that stands above its table', () => {
  const { blocks } = compose(
    'Amounts are in thousands.\n\n| Year | Boat | Fuel |\n|-|-|-|\n| Last | Tern | £141 [E4] |',
    EXCERPTS,
    [],
  )
  expect(claimsIn(blocks).at(-1)).toMatchObject({
    place: 'row: Last; column: Fuel (Amounts are in thousands)',
    sentence: { reason: null },
  })
})
