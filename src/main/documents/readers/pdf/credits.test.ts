import { PDFDocument } from 'pdf-lib'
import { expect, test } from 'vitest'
import { documentOf } from '@testing/documents'
import { makePdf } from '@testing/pdf'

const PROSE = 'The cranes lift more than they did, and use less fuel to do it. '.repeat(8)

async function read(page: string, author = '') {
  const pdf = await PDFDocument.load(await makePdf([page]))
  pdf.setAuthor(author)
  return documentOf('a.pdf', await pdf.save())
}

test('authors are kept only if the first page names them, and the file’s date is no publication date', async () => {
  const page = 'Cranes\n\nPort Institute and Grid Office'
  expect(await read(page, 'Port Institute; Grid Office')).toMatchObject({
    authors: ['Port Institute', 'Grid Office'],
    published: null,
  })
  expect((await read(page, 'Office User')).authors).toEqual([])
})

test.each([
  ['https://doi.org/10.1000/own', '10.1000/own'],
  ['Cranes lift, as doi:10.1000/other shows.', null],
  ['References\n\nPort Institute (2020). Motors.\n\ndoi:10.1000/other', null],
])('the DOI of %j is %s', async (page, doi) => {
  expect((await read(`${PROSE}\n\n${page}`)).doi).toBe(doi)
})
