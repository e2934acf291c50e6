import * as fc from 'fast-check'
import { PDFDocument, PDFString, StandardFonts } from 'pdf-lib'
import { expect, it } from 'vitest'
import { sentencesOf, textOf } from '@shared/report/reading'
import { docxParts, makeZip } from '@testing/archives'
import { documentOf, outlineOf } from '@testing/documents'
import { readCited } from '../cited/read'

/** Each span as its kind, the word before it, its own text, and its target or the text of its note. */
async function spansIn(name: string, content: string | Uint8Array) {
  const { text, spans, blocks } = await documentOf(name, content)
  return spans.map(({ kind, start, end, target, note }) => {
    const block = note === undefined ? undefined : blocks.find((one) => one.note === note)
    const before = start === end ? /\S*$/.exec(text.slice(0, start))![0] : ''
    return `${kind} ${before}‹${text.slice(start, end)}› ${block ? text.slice(block.start, block.end) : (target ?? '')}`.trim()
  })
}

const run = (text: string, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`
const commented = makeZip(
  docxParts(
    `<w:p>${run('Mills ground ')}${run('oats', '<w:strike/>')}<w:r><w:commentReference w:id="0"/></w:r>${run(' corn.')}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>`,
    {
      footnotes: `<w:footnote w:id="7"><w:p>${run('And wheat.')}</w:p></w:footnote>`,
      comments: `<w:comment w:id="0"><w:p>${run('The ledger has 40 sacks.')}</w:p><w:p>${run('Check it.')}</w:p></w:comment>`,
    },
  ),
)

it('finds Markdown’s spans past a list number, a ligature and a sign in a column of its own', async () => {
  const table = '| Mill | | Cost |\n|-|-|-|\n| [Eling](a.pdf) | $ | [40](b.pdf) |'
  expect(
    await spansIn('a.md', `1. [1](c.pdf) ﬁne  **old** ~~oat~~ mill.[^a] \`x\`\n\n${table}\n\n[^a]: Of oak.`),
  ).toEqual([
    'link ‹1› c.pdf',
    'strong ‹old›',
    'struck ‹oat›',
    'note mill.‹› [a] Of oak.',
    'code ‹x›',
    'link ‹Eling› a.pdf',
    'link ‹40› b.pdf',
  ])
})

it('finds a page’s links and note marks', async () => {
  const page = '<p>Mills <a href="/a">ground <b>corn</b></a>.<sup><a href="#n1">1</a></sup> Tides drove them.</p>'
  expect(await spansIn('a.html', page)).toEqual(['link ‹ground corn› /a', 'strong ‹corn›', 'note corn.‹› #n1'])
})

it('puts a Word comment after its paragraph', async () => {
  expect(await outlineOf('a.docx', commented)).toEqual([
    'paragraph: Mills ground [struck out: oats] corn.',
    'note: [comment: The ledger has 40 sacks. Check it.]',
    'note: [1] And wheat.',
  ])
  expect(await spansIn('a.docx', commented)).toEqual([
    'struck ‹oats›',
    'note corn.‹› [1] And wheat.',
    'comment ‹[comment: The ledger has 40 sacks. Check it.]›',
  ])
})

it('audits a draft with its note marks, and without its comments', async () => {
  const outcome = await readCited({ name: 'a.docx', password: null, bytes: commented })
  expect(outcome.ok && sentencesOf(outcome.blocks).map(textOf)).toEqual([
    'Mills ground [struck out: oats] corn.[1]',
    '[1] And wheat.',
  ])
})

it('reads an OpenDocument comment without its author’s name', async () => {
  const comment = '<office:annotation><dc:creator>Reviewer</dc:creator><text:p>Sure?</text:p></office:annotation>'
  const body = `<text:p>Mills ${comment}<text:a xlink:href="https://w.org">turn</text:a>.</text:p>`
  const file = makeZip({
    'META-INF/manifest.xml': '<manifest/>',
    'content.xml': `<office:document><office:body><office:text>${body}</office:text></office:body></office:document>`,
  })
  expect(await spansIn('a.odt', file)).toEqual(['link ‹turn› https://w.org', 'comment ‹[comment: Sure?]›'])
})

it('puts a PDF’s comment, however long, after the paragraph that it is on, unless it is hidden', async () => {
  const pdf = await PDFDocument.create()
  const font = await pdf.embedFont(StandardFonts.Helvetica)
  const page = pdf.addPage()
  page.drawText('One survey counted twelve mills.', { x: 72, y: 600, size: 11, font })
  page.drawText('Another counted nine of them.', { x: 72, y: 500, size: 11, font })
  const long = 'Count again. '.repeat(400).trim()
  for (const [comment, F] of [
    [long, 0],
    ['Unseen', 2],
  ] as const) {
    const note = { Type: 'Annot', Subtype: 'Text', Rect: [400, 595, 420, 615], Contents: PDFString.of(comment), F }
    page.node.addAnnot(pdf.context.register(pdf.context.obj(note)))
  }
  expect(await outlineOf('a.pdf', await pdf.save())).toEqual([
    'paragraph: One survey counted twelve mills.',
    `note: [comment: ${long}]`,
    'paragraph: Another counted nine of them.',
  ])
})

it('puts each link on its own words, however often they recur', async () => {
  const word = fc.tuple(fc.constantFrom('1', '1.', 'a', 'a a', 'é', '水'), fc.boolean())
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 1 }), async (words) => {
      const item = words.map(([text, isLink], index) => (isLink ? `<a href="#${index}">${text}</a>` : text)).join('  ')
      const { spans } = await documentOf('a.html', `<ol><li>${item}</li></ol>`)
      const startOf = (index: number) =>
        words.slice(0, index).reduce((sum, [text]) => sum + text.length + 1, '1. '.length)
      expect(spans.map(({ start, end }) => [start, end])).toEqual(
        words.flatMap(([text, isLink], index) => (isLink ? [[startOf(index), startOf(index) + text.length]] : [])),
      )
    }),
    { seed: 16, numRuns: 100 },
  )
})
