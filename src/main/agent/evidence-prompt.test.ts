import { expect, test } from 'vitest'
import { describeSource } from './evidence-prompt'

test('a model is told a document’s kind and period, unless its title says them', () => {
  const source = {
    source: '/a.pdf',
    name: 'a.pdf',
    documentKind: 'Annual report',
    period: 'fiscal 2022',
    published: null,
  }
  expect(describeSource({ ...source, title: 'Higher' })).toBe(
    ' file="a.pdf" title="Higher" kind="Annual report" period="fiscal 2022"',
  )
  expect(describeSource({ ...source, title: 'Annual Report' })).toBe(
    ' file="a.pdf" title="Annual Report" period="fiscal 2022"',
  )
})
