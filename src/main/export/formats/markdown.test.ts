import * as fc from 'fast-check'
import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { mathFromMarkdown } from 'mdast-util-math'
import { gfm } from 'micromark-extension-gfm'
import { math } from 'micromark-extension-math'
import { expect, test } from 'vitest'
import { HOSTILE, prepared, reportCiting, reportSaying, STYLES } from '@testing/export'
import { sentence } from '@testing/long-report'
import { render } from './markdown'

const nodesIn = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(nodesIn) : [])]
// Less the first extension, which links any bare address, however it was escaped.
const parse = (markdown: string) =>
  nodesIn(
    fromMarkdown(markdown, {
      extensions: [gfm(), math()],
      mdastExtensions: [gfmFromMarkdown().slice(1), mathFromMarkdown()],
    }),
  )

test('writes citations, flags, references and coverage', () => {
  const sentences = [sentence('Costs **fell** by $x_1$.', 'supported', [1]), sentence('All agree.', 'uncited')]
  const report = reportCiting(
    [{ page: 1, authors: ['Jane Roe'], published: '2020' }],
    [{ type: 'paragraph', sentences }],
  )
  report.coverage = [{ source: '/a', name: 'a', state: 'skipped', reason: 'Why.' }]
  expect(render(prepared(report))).toBe(`# Ferry

*4 March 2025 · Written by small from the cited passages.*

*Sentences: 1 supported · 1 uncited*

Costs **fell** by $x_1$. [1] All agree. [⚠ uncited]

## Citations

- [1] Roe, 2020, p. 1: “Quote 0.”

## References

- Roe, Jane (2020). *Title 0*. File: 0.pdf

## Flagged sentences

- “All agree.” [⚠ uncited] This sentence cites no source. Checked by code.

## Coverage

1 file: 1 skipped.

- a (skipped): Why.
`)
})

test.each(STYLES)('no text changes the structure of a %s report', async (style) => {
  const structureOf = (text: string) =>
    parse(render(prepared(reportSaying(`a${text}z`), { style })))
      .flatMap(({ type }) => (type === 'text' ? [] : type))
      .toSorted()
  const usual = structureOf('b')
  const marks = fc.string({ unit: fc.constantFrom(...'<>[]()!*_`$|\\&#~:\n x'.split('')), maxLength: 12 })
  await fc.assert(
    fc.property(marks, (text) => {
      expect(structureOf(text)).toEqual(usual)
    }),
    { seed: 1, numRuns: 25, examples: HOSTILE.map((text) => [text]) },
  )
})

test('a formula neither ends its cell nor becomes markup where maths is unknown', () => {
  const tex = '|x| <img src=x> ![a](b)'
  const rows = [[[sentence(`$${tex}$`, null)]]]
  const markdown = render(
    prepared(
      reportCiting(
        [],
        [
          { type: 'table', header: ['A'], rows },
          { type: 'math', tex },
        ],
      ),
    ),
  )
  expect(parse(markdown).filter(({ type }) => /math|cell/i.test(type))).toHaveLength(4)
  expect(nodesIn(fromMarkdown(markdown)).filter(({ type }) => /html|image|link/.test(type))).toEqual([])
})

test('credits a row under its caption and header, and names no title twice', () => {
  const row = { type: 'quote', context: 'In 2023\nMill | Sacks', sentences: [sentence('North, 4', 'quoted', [1])] }
  const markdown = render(prepared(reportCiting([{ title: 'Mills', locator: '§ Mills' }], [row])))
  expect(markdown).toContain('> — “Mills” (In 2023: Mill | Sacks)')
})
