import { expect, it } from 'vitest'
import { documentOf, outcomeOf, outlineOf } from '@testing/documents'

it('drops markup and keeps structure', async () => {
  const source = [
    '# The *tide* mill',
    'It ground **corn**\nfor [ages](https://example.org) &amp; `more`.',
    '3. Lift\n4. Drop\n   - slowly',
    '> Quoted ![a wheel](wheel.png)',
    '| Year | Sacks |\n|---|---|\n| 1820 | 40 |',
    '```js\nturn(1)\nturn(2)\n```',
    '<!-- hidden --><p>Raw <b>text</b> &copy;</p><script>run()</script>',
    'About ~5 or ~6, ~~not 9~~, 10<sup>6</sup>.',
  ].join('\n\n')
  expect(await outlineOf('a.md', source)).toEqual([
    'heading: The tide mill',
    'paragraph: It ground corn for ages & more.',
    'item: 3. Lift',
    'item: 4. Drop',
    'item: slowly',
    'paragraph: Quoted a wheel',
    'header-row: Year | Sacks',
    'row: 1820 | 40',
    'code: turn(1)\nturn(2)',
    'paragraph: Raw text ©',
    'paragraph: About ~5 or ~6, [struck out: not 9], 10^6.',
  ])
})

it('takes the title and summary from front matter, and leaves the rest out', async () => {
  const source = '---\ntitle: "Mills: a survey"\ntags: [a]\nsummary: >\n  Twelve\n  remain.\n---\nBody.'
  expect(await documentOf('a.md', source)).toMatchObject({
    title: 'Mills: a survey',
    text: 'Mills: a survey\n\nTwelve remain.\n\nBody.',
    pages: [],
  })
})

it('reads a long text as it reads a short one', async () => {
  const section = 'See [the map][map].[^1]\n\n```\nturn()\n\n# no heading\n```\n\n<!--\n\nhidden\n\n-->\n\n'
  expect(await outlineOf('a.md', `${section.repeat(300)}[map]: map.png\n\n[^1]: A note.`)).toEqual([
    ...Array(300).fill(['paragraph: See the map.', 'code: turn()\n\n# no heading']).flat(),
    'note: [1] A note.',
  ])
})

it('keeps prose between two rules', async () => {
  expect(await outlineOf('a.md', '---\n\nJust prose.\n\n---\n')).toEqual(['paragraph: Just prose.'])
})

it('marks a reference list, but not a manual’s reference chapter', async () => {
  const source = '## References\n\n- Tide Trust (1999). Mills.\n\n## Reference\n\nThe lever opens the gate.'
  expect(await outlineOf('a.md', source)).toEqual([
    'heading: References',
    'reference: Tide Trust (1999). Mills.',
    'heading: Reference',
    'paragraph: The lever opens the gate.',
  ])
})

it.each([
  ['quotations', (depth: number) => `${'> '.repeat(depth)}Corn.`, 'paragraph'],
  ['lists', (depth: number) => `${'- '.repeat(depth)}Corn.`, 'item'],
])('reads %s 200 deep, and refuses deeper ones by that limit', async (_, nested, kind) => {
  expect(await outlineOf('a.md', nested(200))).toEqual([`${kind}: Corn.`])
  for (const depth of [201, 50_000])
    expect(await outcomeOf('a.md', nested(depth))).toMatchObject({
      cause: 'too-large',
      reason: expect.stringContaining('nested more than 200 levels deep'),
    })
})
