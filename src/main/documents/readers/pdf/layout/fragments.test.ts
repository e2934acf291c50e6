import { expect, it } from 'vitest'
import { fragmentsOf } from './fragments'
import type { Span } from './geometry'

function span(text: string, left: number, right: number, rest: Partial<Span> = {}): Span {
  return { text, left, right, baseline: 100, size: 10, font: 'body', ...rest }
}

it.each([
  [
    'right-to-left text around Latin words',
    [span('עולם', 0, 20), span('New', 23, 40), span('York', 43, 60), span('שלום', 63, 80)],
    'שלום New York עולם',
  ],
  ['text drawn twice for boldness', [span('Mill', 0, 20), span('Mill', 0.6, 20.6)], 'Mill'],
  ['a drop capital', [span('T', 0, 20, { size: 30, baseline: 124 }), span('he mill', 22, 60)], 'The mill'],
  ['spaced-out Chinese', [span('东', 0, 10), span('京', 13, 23)], '东京'],
])('reads %s', (_, spans, text) => {
  expect(fragmentsOf(spans).map((fragment) => fragment.text)).toEqual([text])
})
