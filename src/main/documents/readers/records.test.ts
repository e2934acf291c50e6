import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { docxParts, makeZip } from '@testing/archives'
import { damaged, documentOf, outcomeOf } from '@testing/documents'
import { parseOutcomeSchema } from '../types'

const attached = (name, bytes) =>
  `--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\n` +
  `Content-Transfer-Encoding: base64\n\n${bytes.toString('base64')}\n`

const SAMPLES = {
  bibtex: String.raw`@string{j = "Mill Review"}
@article{mills20, title = {The {\"O}resund \emph{mills}}, author = {{Mill Society} and others}, journal = j, year = 2020,
  doi = {10.1000/A\_b}, abstract = {Output rose 5% in May.}, file = {Text:C\:\\papers\\my mills.pdf:application/pdf}}`,
  ris: 'TY  - JOUR\nID  - mills20\nTI  - The Öresund\n mills\nAU  - Mill Society\nAU  - et al.\nJO  - Mill Review\nPY  - 2020///\nDO  - 10.1000/A_b\nAB  - Output rose 5% in May.\nL1  - file:///papers/my%20mills.pdf\nER  - \n',
  json: '{"title": "Mills", "mills": [{"name": "North", "rent": {"due": 1.50}}, {"name": "South", "id": 12345678901234567890}]}',
  eml:
    'From: Mill Society <mill@example.org>\nSubject: =?utf-8?q?Caf=C3=A9?=\nDate: Fri, 1 Mar 2024 23:30:00 -0800\nMIME-Version: 1.0\n' +
    'Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nSee the lease.\n' +
    attached('lease.docx', makeZip(docxParts('<w:p><w:r><w:t>Rent is due.</w:t></w:r></w:p>'))) +
    attached('film.mp4', Buffer.alloc(20)) +
    '--b--\n',
  mbox: ['Rent', 'Re: Rent']
    .map((subject) => `From - Fri Mar  1 10:00:00 2024\nSubject: ${subject}\n\n> Is it due?\nIt is.\n\n`)
    .join(''),
}

it.each(Object.entries(SAMPLES))('knows %s saved as text, in any encoding', async (format, source) => {
  const clean = await documentOf(`a.${format}`, source)
  expect(clean.format).toBe(format)
  expect(await documentOf('a.txt', Buffer.from(`\uFEFF${source.replaceAll('\n', '\r\n')}`, 'utf16le'))).toEqual(clean)
})

it.each(['bibtex', 'ris'])('reads %s as prose and as entries', async (format) => {
  expect(await documentOf(`a.${format}`, SAMPLES[format])).toMatchObject({
    text: 'The Öresund mills\n\nMill Society et al. (2020). Mill Review. DOI 10.1000/A_b\n\nOutput rose 5% in May.',
    entries: [
      {
        key: 'mills20',
        title: 'The Öresund mills',
        authors: ['Mill Society', 'et al.'],
        published: '2020',
        doi: '10.1000/a_b',
        files: ['my mills.pdf'],
      },
    ],
  })
})

it.each([
  ['a.bib', '@book{a, title={Silt}, author={Author, First et al.}}'],
  ['a.bib', '@book{a, title={Silt}, editor={First Author and {et al.}}}'],
  ['a.ris', 'TY  - BOOK\nTI  - Silt\nAU  - Author, First, et al\nER  - '],
  ['a.ris', 'TY  - BOOK\nTI  - Silt\nAU  - Author, First\nAU  - others\nER  - '],
])('keeps that %s names only some authors: %s', async (name, source) => {
  expect(await documentOf(name, source)).toMatchObject({
    text: 'Silt\n\nAuthor, First et al.',
    entries: [{ authors: ['Author, First', 'et al.'] }],
  })
})

it('reads JSON records as a table, with numbers as written', async () => {
  expect((await documentOf('a.json', SAMPLES.json)).text).toBe(
    'title: Mills\n\nmills:\n\nname | rent.due | id\nNorth | 1.50\nSouth | | 12345678901234567890',
  )
})

it('keeps JSON’s lists of rows apart, each under its key', async () => {
  const json = '{"2023": [["North", 1], ["South", 2]], "2024": [["North", 3], ["South", 4]]}'
  expect((await documentOf('a.json', json)).text).toBe('2023:\n\nNorth | 1\nSouth | 2\n\n2024:\n\nNorth | 3\nSouth | 4')
})

it('keeps a broken line of JSONL, and warns', async () => {
  expect(await documentOf('a.jsonl', '{"a":1,"b":2}\n{"a":3,"b":4}\n{"a":')).toMatchObject({
    text: 'a | b\n1 | 2\n3 | 4\n\n{"a":',
    warning: expect.stringContaining('not valid JSON'),
  })
})

it('refuses JSON that is nested without end', async () => {
  expect(await outcomeOf('a.json', '['.repeat(20_000) + ']'.repeat(20_000))).toMatchObject({ cause: 'too-large' })
})

it('reads a message with its attachments, and names those that it cannot read', async () => {
  const document = await documentOf('a.eml', SAMPLES.eml)
  expect(document).toMatchObject({ title: 'Café', authors: ['Mill Society'], published: '2024-03-01' })
  expect(document.text).toContain('See the lease.\n\nAttachment: lease.docx\n\nRent is due.')
  expect(document.warning).toBe('The attachment "film.mp4" was not read. The .mp4 format is not supported.')
})

it.each([
  '<table><tr><th>Mill</th><th>Sacks</th></tr><tr><td>North</td><td>1</td></tr></table>',
  'Mill\tSacks\nNorth\t1',
])('reads %j saved as .xls', async (source) => {
  expect((await documentOf('a.xls', source)).text).toBe('Mill | Sacks\nNorth | 1')
})

it('numbers the rows of a CSV file as a spreadsheet would', async () => {
  const { passages } = await documentOf('a.csv', 'Mill,Sacks\n"North\nold",1\n\nSouth,2')
  expect(passages[0].sentences.map(({ row }) => row)).toEqual([2, 4])
})

it.each(Object.entries(SAMPLES))('gives clean text or a reason for any damage to %s', async (format, source) => {
  await fc.assert(
    fc.asyncProperty(damaged(Buffer.from(source)), async (bytes) => {
      const outcome = parseOutcomeSchema.parse(await outcomeOf(`a.${format}`, bytes))
      expect(outcome.ok ? outcome.document.text : outcome.reason).toMatch(/^[\P{Cc}\n\t]+$/u)
    }),
    { seed: 1, numRuns: 60 },
  )
})

it.each([
  ['no character set', 'Subject: Café\nMIME-Version: 1.0\n\nA naïve façade.\n'],
  ['the wrong character set', 'Subject: Café\nContent-Type: text/plain; charset=utf-8\n\nA naïve façade.\n'],
  ['carriage returns alone', 'Subject: Café\rMIME-Version: 1.0\r\rA naïve façade.\r'],
])('reads a message with %s', async (_, source) => {
  expect((await documentOf('a.eml', Buffer.from(source, 'latin1'))).text).toBe('Café\n\nA naïve façade.')
})

it('reads BibTeX that is laid out with no-break spaces', async () => {
  expect(await documentOf('a.bib', SAMPLES.bibtex.replaceAll(' ', '\u00A0'))).toEqual(
    await documentOf('a.bib', SAMPLES.bibtex),
  )
})

it('decodes an HTML message once, whatever character set its own markup declares', async () => {
  const mail =
    'Subject: Mills\nMIME-Version: 1.0\nContent-Type: text/html; charset=iso-2022-jp\n\n' +
    '<meta charset="iso-2022-jp"><p>\x1b$BEl5~\x1b(B</p>'
  expect((await documentOf('a.eml', mail)).text).toBe('Mills\n\n東京')
})
