import { expect, test } from 'vitest'
import type { Report, Sentence } from '@shared/report/schema'
import { renderReport } from './render-report'
import { printable, type Screen } from './text'

const screen: Screen = { width: 50, paint: (_style, text) => printable(text) }

function reportSaying(text: string): Report {
  const sentence: Sentence = {
    spans: [{ text, style: 'plain' }],
    citations: [1],
    verdict: 'unchecked',
    reason: null,
    judge: null,
  }
  const place = { source: `/${text}`, name: text }
  return {
    title: text,
    writtenBy: text,
    draftNumber: 1,
    notes: [text],
    blocks: [
      { type: 'heading', level: 2, text },
      { type: 'paragraph', sentences: [sentence, { ...sentence, verdict: 'unsupported', reason: text }] },
      { type: 'quote', sentences: [sentence], context: text },
      {
        type: 'list',
        ordered: true,
        items: [[{ ...sentence, calculations: [text] }]],
        confidence: [{ sources: 2 }],
      },
      { type: 'table', header: [text], rows: [[[sentence]]] },
      { type: 'code', text },
    ],
    citations: [
      {
        ...place,
        number: 1,
        snapshotId: 's',
        title: text,
        page: 2,
        quote: text,
        start: 0,
        end: 1,
        isSnippet: false,
        authors: [text],
        published: text,
        doi: text,
      },
    ],
    coverage: [{ ...place, state: 'unreadable', reason: text }],
  }
}

test('shows citations with their source and page, marks only doubts, and accounts for files', () => {
  const rendered = renderReport(reportSaying('x'), screen)
  expect(rendered).toContain('\nx [1] x [1] (⚠ unsupported: x)\n')
  expect(rendered).toContain('│ x [1]\n│ x, p. 2 · x')
  expect(rendered).toContain('  [1] x, p. 2 “x”')
  expect(rendered).toContain('1 file: 1 unreadable\n  x (unreadable): x')
})

test('shows independent sources, recomputed figures, and a web source with its details and whole address', () => {
  const report = reportSaying('x')
  const source = `https://example.org/${'long/'.repeat(20)}`
  const citations = report.citations.map((citation) => ({ ...citation, source, page: null }))
  const rendered = renderReport({ ...report, citations }, screen)
  expect(rendered).toContain('1. x [1] (recomputed by code: x)\n   Cites 2 independent sources')
  expect(rendered).toContain(`x\n  x · x · doi:x\n  ${source}\n  [1] “x”`)
})

test('wraps all but code to the screen', () => {
  const report = reportSaying(`${'many words '.repeat(20)}${'x'.repeat(120)}`)
  const rendered = renderReport({ ...report, blocks: report.blocks.filter(({ type }) => type !== 'code') }, screen)
  expect(rendered.split('\n').filter((line) => line.length > screen.width)).toEqual([])
})

test('no field can carry an escape to the terminal', () => {
  const rendered = renderReport(reportSaying('a\u001B[2Jb\u001B]0;title\u0007c\u009B1m\r\b\u001B\u202E'), screen)
  expect(rendered).toContain('abc')
  expect(rendered.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
})
