import { expect, test } from 'vitest'
import type { Span } from '@shared/report/schema'
import { flattenInline, spansOf } from '../text/markdown-inline'
import { sentenceAsWritten } from './draft/manuscript'
import { restyled } from './review'

const EARLIER: Span[] = [
  { text: 'Berths: ', style: 'strong' },
  { text: 'there are ', style: 'plain' },
  { text: 'n', style: 'math' },
  { text: ' at ', style: 'plain' },
  { text: 'Tolmouth', style: 'emphasis' },
]

test('a rewritten sentence keeps the styles of the words that it keeps', () => {
  const inline = flattenInline(restyled('Berths: in winter n at *Skarvik*', EARLIER), () => false)
  expect(spansOf(inline, { start: 0, end: inline.text.length })).toEqual([
    { text: 'Berths:', style: 'strong' },
    { text: ' in winter ', style: 'plain' },
    { text: 'n', style: 'math' },
    { text: ' at *Skarvik*', style: 'plain' },
  ])
})

test('a model that rewrites a sentence is shown its styles', () => {
  const sentence = { spans: EARLIER, citations: [1], verdict: null, reason: null, judge: null }
  expect(sentenceAsWritten(sentence)).toBe('**Berths:** there are $$n$$ at *Tolmouth* [E1]')
})
