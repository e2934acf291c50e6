import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import { HOSTILE, prepared, reportCiting, reportSaying, STYLES } from '@testing/export'
import { longReport } from '@testing/long-report'
import { render } from './page'
import { render as renderRichText } from './rich-text'

const select = (html: string, selector: string) => [...parseHTML(html).document.querySelectorAll(selector)]

test.each(STYLES.flatMap((style) => [true, false].map((quotes) => ({ style, quotes }))))(
  'every link leads somewhere with %j',
  (options) => {
    const html = render(prepared(longReport(600), options))
    const ids = select(html, '[id]').map(({ id }) => `#${id}`)
    const targets = select(html, 'a[href^="#"]').map((link) => link.getAttribute('href'))
    expect(targets.length).toBeGreaterThan(20)
    expect(targets.filter((target) => !ids.includes(target))).toEqual([])
    expect(new Set(ids).size).toBe(ids.length)
    expect(select(html, '[data-card]')[0].getAttribute('data-card').includes('spending on energy')).toBe(options.quotes)
  },
)

test('loads nothing, and sets maths and right-to-left text', () => {
  const html = render(prepared(longReport(600)))
  expect(select(html, 'script, link, [src]')).toEqual([])
  expect(select(html, 'meta[http-equiv]')[0].getAttribute('content')).toContain("default-src 'none'")
  expect(select(html, 'math[display="block"] mfrac')).toHaveLength(1)
  expect(select(html, 'blockquote').map((quote) => quote.getAttribute('dir'))).toEqual(['ltr', 'ltr', 'rtl'])
})

test('TeX cannot link or load, and is shown as code where it cannot be read', () => {
  const formulas = [
    '\\href{javascript:1}{a} \\includegraphics{http://x.example/p.png}',
    '\\frac{<b>',
    '\\def\\a{\\a}\\a',
  ]
  const html = render(
    prepared(
      reportCiting(
        [],
        formulas.map((tex) => ({ type: 'math', tex })),
      ),
    ),
  )
  expect(select(html, '[href], [src], b')).toEqual([])
  expect(select(html, 'code').map(({ textContent }) => textContent)).toEqual(formulas.slice(1))
})

test('a letter of a mathematical alphabet keeps its look', () => {
  const html = render(
    prepared(reportCiting([], [{ type: 'math', tex: '\\mathbb{R} \\mathbb{E} \\mathcal{L} \\mathbf{x}' }])),
  )
  expect(select(html, 'mi').map(({ textContent }) => textContent)).toEqual(['ℝ', '𝔼', 'ℒ', '𝐱'])
})

test.each(HOSTILE)('%j adds no element or attribute, to the page or to pasted text', (text) => {
  for (const write of [render, renderRichText]) {
    const structureOf = (said: string) =>
      select(write(prepared(reportSaying(said))), '*').map((each) => [each.tagName, ...each.getAttributeNames()].join())
    expect(structureOf(text)).toEqual(structureOf('plain'))
  }
})
