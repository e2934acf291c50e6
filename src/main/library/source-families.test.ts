import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { familiesOf, type SourceIdentity } from './source-families'

function families(...sources: Partial<SourceIdentity>[]) {
  const whole = sources.map((source, index) => ({ id: String(index), url: null, doi: null, text: '', ...source }))
  return [...familiesOf(whole).values()].map(Number)
}

const wordsOf = (text: number, count: number) => Array.from({ length: count }, (_, index) => `t${text}w${index}`)
const prose = (text: number, count: number) => wordsOf(text, count).join(' ')
const chinese = (text: number, count: number) =>
  String.fromCodePoint(...Array.from({ length: count }, (_, index) => 0x4e00 + text * 1000 + index))

it.each([
  ['https://www.bbc.co.uk/a', 'http://news.bbc.co.uk/b', true],
  ['https://bbc.co.uk/a', 'https://itv.co.uk/a', false],
  ['https://one.github.io/', 'https://two.github.io/', false],
  ['https://arxiv.org/abs/2401.00001', 'https://arxiv.org/abs/2401.00002', false],
  ['https://arxiv.org/abs/2401.00001', 'https://arxiv.org/pdf/2401.00001v2.pdf', true],
  ['https://pubmed.ncbi.nlm.nih.gov/1/', 'https://pubmed.ncbi.nlm.nih.gov/2/', false],
  ['https://doi.org/10.1000/a', 'https://doi.org/10.1000/b', false],
  ['https://doi.org/10.1000/a', 'http://dx.doi.org/10.1000%2FA', true],
  ['http://127.0.0.1:4001/a', 'http://127.0.0.1:4001/b', true],
  ['http://127.0.0.1:4001/a', 'http://127.0.0.1:4002/a', false],
  ['http://localhost:4001/a', 'http://localhost:4002/a', false],
  ['file:///a.pdf', 'file:///b.pdf', false],
  ['not an address', 'nor this', false],
])('%s and %s are one family: %s', (first, second, related) => {
  expect(families({ url: first }, { url: second })).toEqual([0, related ? 0 : 1])
})

it('joins one DOI across sites, and keeps two apart on one site', () => {
  expect(
    families(
      { url: 'https://journal.example.org/a', doi: '10.1000/ABC' },
      { url: 'https://journal.example.org/b', doi: '10.1000/other' },
      { doi: 'https://doi.org/10.1000/abc' },
    ),
  ).toEqual([0, 1, 0])
})

it('counts a wire story once, whether wrapped, shortened or edited', () => {
  const story = wordsOf(1, 400)
  const texts = [
    `${prose(2, 150)} ${story.join(' ')}`,
    `${prose(3, 100)} ${story.join(' ').toUpperCase()} ${prose(4, 100)}`,
    `${prose(5, 40)} ${story.slice(0, 120).join(' ')}`,
    story.map((word, index) => (index % 15 === 0 ? 'edited' : word)).join(' '),
    `${prose(6, 300)} ${story.slice(0, 60).join(' ')}`,
  ]
  expect(families(...texts.map((text) => ({ text })))).toEqual([0, 0, 0, 0, 4])
})

it('compares text that has no spaces', () => {
  const texts = [chinese(1, 400), chinese(2, 80) + chinese(1, 300), chinese(3, 400)]
  expect(families(...texts.map((text) => ({ text })))).toEqual([0, 0, 2])
})

it('joins short texts only when they are the same', () => {
  const texts = ['The fare is £4.20.', 'The fare is £4.50.', 'The fare is £4.20.', '', '']
  expect(families(...texts.map((text) => ({ text })))).toEqual([0, 1, 0, 3, 4])
})

it('finds the same families in any order, through any chain', async () => {
  const sources = [
    { id: 'a1', url: 'https://example.org/1', doi: null, text: prose(1, 100) },
    { id: 'a2', url: 'https://example.org/2', doi: null, text: prose(2, 100) },
    { id: 'a3', url: 'https://example.com/', doi: null, text: prose(2, 100) },
    { id: 'b1', url: null, doi: null, text: prose(3, 100) },
  ]
  await fc.assert(
    fc.property(fc.shuffledSubarray(sources, { minLength: sources.length }), (order) => {
      const first = order.find(({ id }) => id.startsWith('a'))?.id
      expect(Object.fromEntries(familiesOf(order))).toEqual({ a1: first, a2: first, a3: first, b1: 'b1' })
    }),
    { seed: 1, numRuns: 30 },
  )
})
