import { PDFDocument } from 'pdf-lib'
import { expect, test } from 'vitest'
import { documentOf } from '@testing/documents'
import { layOutPdf, makePdf } from '@testing/pdf'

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

test.each([
  ['Published online: 3 March 2021', '2021-03-03'],
  ['© 2019 Port Institute', '2019'],
  ['© 2015-2019 Port Institute', null],
  ['The first survey was made in 1998.', null],
])('the date of %j is %s', async (page, published) => {
  expect((await read(`${PROSE}\n\n${page}`)).published).toBe(published)
})

test.each([
  ['Ada Lovelace*, Charles Babbage and Augustus\nDe Morgan', ['Ada Lovelace', 'Charles Babbage', 'Augustus De Morgan']],
  ['Ada Lovelace\nAnalytical Engines', ['Ada Lovelace']],
  ['Less Fuel', []],
  ['Port Institute', []],
])('the line %j under a paper’s title names %j', async (text, authors) => {
  const page = [
    { text: 'Cranes and their motors', x: 72, y: 110, size: 20 },
    { text, x: 72, y: 140, size: 12 },
    { text: `Abstract\n\n${PROSE}`, x: 72, y: 200, width: 450 },
  ]
  expect((await documentOf('a.pdf', await layOutPdf([page]))).authors).toEqual(authors)
})

test.each([
  ['Cranes', '10.1000/own'],
  ['The source of a figure', null],
])('XMP that is titled %j gives the DOI %s', async (title, doi) => {
  const pdf = await PDFDocument.load(
    await layOutPdf([[{ text: PROSE, x: 72, y: 200, width: 450 }]], { title: 'Cranes' }),
  )
  const packet = `<x:xmpmeta><dc:title><rdf:li>${title}</rdf:li></dc:title><prism:doi>10.1000/own</prism:doi></x:xmpmeta>`
  pdf.context.register(pdf.context.stream(packet))
  expect((await documentOf('a.pdf', await pdf.save())).doi).toBe(doi)
})
