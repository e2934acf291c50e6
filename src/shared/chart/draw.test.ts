import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import type { Chart, Sentence } from '../report/schema'
import { chartDataOf } from './data'
import { drawChart } from './draw'

const cell = (text: string): Sentence[] => [
  {
    spans: [{ text, style: 'plain' }],
    citations: [],
    verdict: text.includes('-') ? 'unsupported' : null,
    reason: null,
    judge: null,
  },
]
function drawn(kind: Chart['kind'], ...rows: string[][]) {
  const chart = { kind, title: 'Profit', x: 0, y: [1] }
  const data = chartDataOf({ type: 'table', header: ['', 'Profit'], rows: rows.map((row) => row.map(cell)), chart })!
  return {
    data,
    ...drawChart(data, { width: 600, isDark: false, font: 'serif', document: parseHTML('<html></html>').document }),
  }
}

test('bars share a zero and a scale, and a doubted one is hollow', () => {
  const { data, svg, boxes } = drawn('bar', ['<b>A</b>', '$1.2 billion'], ['B', '-$600 million'])
  const [up, down] = boxes
  expect(data.valueAxis).toBe('Profit ($ million)')
  expect(up.height / down.height).toBeCloseTo(2)
  expect(up.top + up.height).toBeCloseTo(down.top)
  expect([...svg.querySelectorAll('rect')].map((bar) => bar.getAttribute('fill'))).toEqual(['#2a56c6', '#ffffff'])
  expect(svg.querySelector('b')).toBeNull()
})

test('a line runs in order of time, with gaps to scale', () => {
  const [first, second, third] = drawn('line', ['FY2023', '3'], ['FY2020', '1'], ['FY2021', '2']).boxes
  expect((third.left - second.left) / (second.left - first.left)).toBeCloseTo(2)
})

test.each([
  ['$ million', 'Profit ($ million)'],
  ['Segment (in thousands)', 'Profit (in thousands)'],
  ['Segment', 'Profit'],
])('under a first heading of "%s", the axis reads "%s"', (heading, axis) => {
  const chart: Chart = { kind: 'bar', title: '', x: 0, y: [1] }
  const rows = [['Ferries', '12'].map(cell)]
  expect(chartDataOf({ type: 'table', header: [heading, 'Profit'], rows, chart })?.valueAxis).toBe(axis)
})
