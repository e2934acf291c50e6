import * as fc from 'fast-check'
import { PDFDocument, PDFString, StandardFonts } from 'pdf-lib'
import { describe, expect, it } from 'vitest'
import { sentencesOf, textOf } from '@shared/report/reading'
import { docxParts, makeZip } from '@testing/archives'
import { readCited } from './read'

async function read(content: string | Uint8Array, name = 'a.md') {
  const outcome = await readCited({ name, password: null, bytes: Buffer.from(content) }, [
    'Mill survey 2020.pdf',
    'tides.md',
  ])
  if (!outcome.ok) throw new Error(outcome.reason)
  return outcome
}

/** Each claim, then what it cites. `~` is a citation that only covers it, and `?` one that the list lacks. */
async function claimsIn(content: string | Uint8Array, name?: string) {
  const { claims, references } = await read(content, name)
  const citing = claims.filter((claim) => claim.references.length > 0 && !claim.isRemark)
  return citing.map(({ text, references: places, isCovered }) => {
    const cited = places.map((place) => {
      const { url, doi, path, citationKey, entry, label, isUnlisted } = references[place]!
      return isUnlisted ? `?${label}` : (url?.replace('https://', '') ?? doi ?? path ?? citationKey ?? entry ?? label)
    })
    return `${text} ${isCovered ? '~' : '>'} ${cited.join(' ')}`
  })
}

const NUMBERED = ['\n\n## References\n', ...[1, 2, 3, 4, 5].map((n) => `${n}. Work ${n}. https://w.org/${n}`)].join(
  '\n',
)
const BY_AUTHOR = `

## Works cited

Roe, J., Doe, K., & Poe, L. (2020a). Tides. https://w.org/a

Roe, J., Doe, K., & Poe, L. (2020b). Mills. https://w.org/b

van Dijk, M., & Müller, P. (2019). Sluices. doi:10.1234/ab(5)6.

World Health Organization. (2021). Damp. https://w.org/who`

describe('links', () => {
  it.each([
    ['Mills [ground corn](https://w.org/a) here.', 'Mills ground corn here. > w.org/a'],
    ['Mills ground corn ([w.org](https://w.org/a#:~:text=corn)).', 'Mills ground corn. > w.org/a'],
    [
      'Mills ground corn. ([Tide Trust](https://w.org/a), [BBC](https://w.org/b))',
      'Mills ground corn. > w.org/a w.org/b',
    ],
    ['Mills ground corn. [Tide Trust](https://w.org/a)', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn (https://w.org/a_(b)).', 'Mills ground corn. > w.org/a_(b)'],
    ['Mills ground corn (source: www.w.org/a).', 'Mills ground corn. > www.w.org/a'],
    ['Mills ground corn. Source: [Tide Trust](https://w.org/a)', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn. Source: https://w.org/a', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn ([Trust][1]).\n\n[1]: https://w.org/a "A"', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn.[1][2]\n\n[1]: https://w.org/a\n[2]: https://w.org/b', 'Mills ground corn. > w.org/a w.org/b'],
    ['Mills ground corn.[[1]](https://w.org/a)[2](https://w.org/b)', 'Mills ground corn. > w.org/a w.org/b'],
    ['Mills ground corn ([Trust](https://w.org/a), accessed 3 March 2025).', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn (doi:10.1234/AB.5).', 'Mills ground corn. > 10.1234/ab.5'],
    ['Mills ground corn (https://doi.org/10.1234%2Fab).', 'Mills ground corn. > 10.1234/ab'],
    ['Mills ground corn (arXiv:2101.00001v2).', 'Mills ground corn. > arxiv.org/abs/2101.00001v2'],
    ['Mills ground corn ([notes](../old%20notes.pdf#page=2)).', 'Mills ground corn. > ../old notes.pdf'],
    ['Mills ground corn [see @roe2020, p. 3; @doe_19].', 'Mills ground corn. > roe2020 doe_19'],
    ['Mills ground corn.[^a]\n\n[^a]: Trust, [Mills](https://w.org/a).', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn[^a] (https://w.org/a).\n\n[^a]: We count wheat as corn.', 'Mills ground corn. > w.org/a'],
    ['Mills ground corn.[^a]', 'Mills ground corn. > ?[a]'],
  ])('%s', async (text, claim) => {
    expect(await claimsIn(text)).toEqual([claim])
  })
})

it.each([
  ['Mills ground corn (see Mill survey 2020.pdf, p. 3).', 'Mills ground corn. > Mill survey 2020.pdf'],
  ['According to mill survey 2020.pdf, mills ground corn.', 'mills ground corn. > mill survey 2020.pdf'],
  ['Mill survey 2020.pdf counts 40 mills.', 'it counts 40 mills. > Mill survey 2020.pdf'],
  ['Mills ground corn [tides.md].', 'Mills ground corn. > tides.md'],
  ['Mills ground corn (`old/tides.md`; lost.pdf).', 'Mills ground corn. > old/tides.md lost.pdf'],
  ['Mills ground corn. Source: Mill survey 2020.pdf', 'Mills ground corn. > Mill survey 2020.pdf'],
  ['Mills ground corn. See tides.md.', 'Mills ground corn. > tides.md'],
  ['Mills ground corn.[^1]\n\n[^1]: See Mill survey 2020.pdf, p. 1.', 'Mills ground corn. > Mill survey 2020.pdf'],
  ['Mills ground corn.[^1]\n\n[^1]: It is in the minutes.', 'Mills ground corn. > It is in the minutes.'],
  ['Every project has a README.md at its root.', undefined],
])('finds the file in: %s', async (text, claim) => {
  expect((await claimsIn(text))[0]).toBe(claim)
})

describe('numbers', () => {
  it.each([
    ['Mills ground corn [1,3–5].', 'w.org/1 w.org/3 w.org/4 w.org/5'],
    ['Mills ground corn.[1][2]', 'w.org/1 w.org/2'],
    ['Mills ground corn. [2, p. 4]', 'w.org/2'],
    ['Mills ground corn.¹˒³', 'w.org/1 w.org/3'],
    ['Mills ground corn.<sup>2-3</sup>', 'w.org/2 w.org/3'],
    ['Mills ground corn (4).', 'w.org/4'],
    ['Mills ground corn.4', 'w.org/4'],
    ['Mills ground corn [9].', '?[9]'],
  ])('%s', async (text, cited) => {
    expect(await claimsIn(text + NUMBERED)).toEqual([`Mills ground corn. > ${cited}`])
  })

  it('takes no power, interval, code or inner link for a citation', async () => {
    const text = 'It covers 40 m² or 10³ feet, in [0, 1], as `a[1]` and [this](#top) or [mail](mailto:a@b.c) show.'
    expect(await claimsIn(text + NUMBERED)).toEqual([])
  })

  it('reads pasted text, which has lost its blank lines', async () => {
    const text =
      'Mills ground corn [1]. Tides drove them [2].\nSources\n[1] Mills https://w.org/a\n[2] Tides\nhttps://w.org/b'
    expect(await claimsIn(text, 'a.txt')).toEqual(['Mills ground corn. > w.org/a', 'Tides drove them. > w.org/b'])
  })

  it('follows short notes to the work that they mean', async () => {
    const text = 'Mills ground corn.[^1] Tides drove them.[^2]\n\n[^1]: Roe et al., 2020b, p. 3.\n[^2]: Ibid., 4.'
    expect(await claimsIn(text + BY_AUTHOR)).toEqual(['Mills ground corn. > w.org/b', 'Tides drove them. > w.org/b'])
  })
})

describe('authors and years', () => {
  it.each([
    ['Mills ground corn (Roe et al., 2020b).', 'Mills ground corn. > w.org/b'],
    ['Mills ground corn (see Roe et al. 2020a, b; WHO, 2021, p. 4).', 'Mills ground corn. > w.org/a w.org/b w.org/who'],
    [
      'As van Dijk and Müller (2019) put it, mills ground corn.',
      'As van Dijk and Müller put it, mills ground corn. > 10.1234/ab(5)6',
    ],
    ['Later Roe et al. (2020a) found that mills ground corn.', 'mills ground corn. > w.org/a'],
    ['Mills ground corn (Loe, 1999).', 'Mills ground corn. > ?Loe 1999'],
  ])('%s', async (text, claim) => {
    expect(await claimsIn(text + BY_AUTHOR)).toEqual([claim])
  })

  it('takes no date for a citation', async () => {
    expect(await claimsIn(`It was signed in Paris (2015) and amended (March 2020).${BY_AUTHOR}`)).toEqual([])
  })
})

it('lets a citation cover the sentences before it, a list under it, and its row', async () => {
  const text = `Mills ground corn [1]. Tides drove them all. Ponds held the water. [2]

Wheels turned twice daily [3]. Nobody knows who built them.

The survey found [4]:

- Twelve mills still stand.

| Mill | Sacks (1820) | Source |
|---|---|---|
| Eling | 40 | [5] |`
  expect(await claimsIn(text + NUMBERED)).toEqual([
    'Mills ground corn. > w.org/1',
    'Tides drove them all. ~ w.org/2',
    'Ponds held the water. > w.org/2',
    'Wheels turned twice daily. > w.org/3',
    'Twelve mills still stand. ~ w.org/4',
    'Eling, Sacks: 40 > w.org/5',
  ])
})

it('gives a quotation the credit under it', async () => {
  expect(await claimsIn(`> “Damp rots the floors of mills.”\n> — WHO (2021)${BY_AUTHOR}`)).toEqual([
    '“Damp rots the floors of mills.” ~ w.org/who',
  ])
})

it('finds no claim in headings, code, the list, questions or signposts', async () => {
  const text = `# Mills [1]\n\nThis report looks at mills. Why did they all close? Steam replaced most of them.
Overall, they were a good idea.\n\n**Key points**\n\n\`\`\`\nturn(wheel[1]) is called daily.\n\`\`\`${NUMBERED}`
  const { title, claims } = await read(text)
  expect(title).toBe('Mills [1]')
  expect(claims.filter(({ isRemark }) => !isRemark).map(({ text }) => text)).toEqual(['Steam replaced most of them.'])
})

it.each([
  ['Jane Roe, draft of 3 March 2025', false],
  ['As I show in Chapter 4, this advantage shrinks.', false],
  ['I was asked to look at this.', false],
  ['Section 3.2 gives the details.', false],
  ['We should wait for the auditor.', false],
  ['The mills closed when World War I ended.', true],
  ['The wheel should last for ever.', true],
  ['This review found that 48% of mills leak.', true],
  ['If you ask me, the mill cost £900.', true],
  ['Rents fell 40%.', true],
  ['“I used my sacks,” the miller said.', true],
  ['The mill closed on 3 March 1925.', true],
])('with no citation, “%s” is a claim: %s', async (text, isClaim) => {
  expect((await read(text)).claims.map(({ isRemark }) => !isRemark)).toEqual([isClaim])
})

it('carries a named work on to the sentences that speak of its authors', async () => {
  const text = 'Roe et al. (2020a) counted mills. They found forty there. Steam came much later. They had no wheels.'
  expect(await claimsIn(text + BY_AUTHOR)).toEqual([
    'Roe et al. counted mills. > w.org/a',
    'They found forty there. ~ w.org/a',
  ])
})

it('finds no claim in a cell that has no value', async () => {
  const table = '| Mill | Sacks | Wheels | Source |\n|-|-|-|-|\n| Eling | N/A | 2 | [1] |'
  expect(await claimsIn(table + NUMBERED)).toEqual(['Eling, Wheels: 2 > w.org/1'])
})

it('reads Word’s footnotes, endnotes, hyperlinks, fields and raised numbers', async () => {
  const run = (text: string, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`
  const field = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`
  const instruction =
    '<w:r><w:instrText> HYPERLINK "https://w.org/</w:instrText><w:instrText>field" </w:instrText></w:r>'
  const body = [
    `${run('Mills ground corn.')}<w:r><w:footnoteReference w:id="7"/></w:r>${run(' Tides drove them.')}<w:r><w:endnoteReference w:id="7"/></w:r>`,
    `${run('Ponds ')}<w:hyperlink r:id="out">${run('held water')}</w:hyperlink>${run('.')}`,
    `${run('Wheels ')}${field('begin')}${instruction}${field('separate')}${run('turned')}${field('end')}${run('.')}`,
    `${run('Gates shut.')}${run('2', '<w:vertAlign w:val="superscript"/>')}`,
    run('References'),
    run('2. Gates. https://w.org/2'),
  ]
  const parts = docxParts(body.map((paragraph) => `<w:p>${paragraph}</w:p>`).join(''), {
    footnotes: `<w:footnote w:id="7"><w:p>${run('See https://w.org/foot.')}</w:p></w:footnote>`,
    endnotes: `<w:endnote w:id="7"><w:p><w:fldSimple w:instr='HYPERLINK "https://w.org/end"'>${run('Tides')}</w:fldSimple></w:p></w:endnote>`,
  })
  const links = 'main/_rels/document.xml.rels'
  parts[links] = parts[links]!.replace('</R', '<Relationship Id="out" Target="https://w.org/link"/></R')
  expect(await claimsIn(makeZip(parts), 'a.docx')).toEqual([
    'Mills ground corn. > w.org/foot',
    'Tides drove them. > w.org/end',
    'Ponds held water. > w.org/link',
    'Wheels turned. > w.org/field',
    'Gates shut. > w.org/2',
  ])
})

it('puts a PDF’s link on the words that it covers, where the same words come twice', async () => {
  const pdf = await PDFDocument.create()
  const font = await pdf.embedFont(StandardFonts.Helvetica)
  const page = pdf.addPage()
  const lead = 'One survey counted twelve mills. Another '
  page.drawText(`${lead}survey counted nine of them.`, { x: 72, y: 700, size: 11, font })
  const left = 72 + font.widthOfTextAtSize(lead, 11)
  const action = { S: 'URI', URI: PDFString.of('https://w.org/a') }
  const link = pdf.context.obj({ Type: 'Annot', Subtype: 'Link', Rect: [left, 697, left + 33, 711], A: action })
  page.node.addAnnot(pdf.context.register(link))
  expect(await claimsIn(await pdf.save(), 'a.pdf')).toEqual(['Another survey counted nine of them. > w.org/a'])
})

it('reads a page’s links and notes', async () => {
  const page = `<p>Mills ground corn.<sup><a href="#n1">1</a></sup> Tides <a href="https://w.org/b">drove them</a>.</p>
    <h2>Notes</h2><ol><li id="n1"><a href="https://w.org/a">Mills</a></li></ol>`
  expect(await claimsIn(page, 'a.html')).toEqual(['Mills ground corn. > w.org/a', 'Tides drove them. > w.org/b'])
})

it('keeps every character of a paragraph, whatever it cites', async () => {
  const piece = fc.constantFrom(
    'Mills',
    'ran',
    '.',
    '[1]',
    '(Roe, 2020)',
    '²',
    '(',
    ')',
    'https://w.org/a',
    '“',
    '12',
    '?',
  )
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 14 }), async (pieces) => {
      const text = ['So', ...pieces].join(' ')
      const [first] = (await read(text + NUMBERED)).blocks
      expect(sentencesOf([first!]).map(textOf).join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''))
    }),
    { seed: 8, numRuns: 150 },
  )
})
