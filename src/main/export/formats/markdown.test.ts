import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import type { Draft } from '@shared/report'
import { excerptsWith } from '@testing/excerpts'
import { compose } from '../evidence/compose'
import { publish } from '../evidence/manuscript'
import { quotesDraft } from '../evidence/quotes-draft'
import { fileNameFor } from './file-name'
import { toMarkdownReport } from './markdown'

const render = (draft: Draft, writtenBy: string | null) =>
  toMarkdownReport({
    ...draft,
    writtenBy,
    draftNumber: null,
    notes: [],
    coverage: [{ source: '/a', name: 'a', state: 'skipped', reason: 'Why.' }],
  })

test('writes citations, flags, sources and coverage', () => {
  const draft = publish(compose('# Ferry\n\nCosts **fell** [E1]. All agree.', excerptsWith('Costs went down.'), []))
  expect(render(draft, 'small')).toBe(`# Ferry

*Written by small from the cited passages.*

Costs **fell**. [1] All agree. [⚠ uncited]

## Sources

- **Title 0** (file-0.pdf)
  - [1] p. 1: “Costs went down.”

## Coverage

1 file: 1 skipped.

- a (skipped): Why.
`)
})

test('a source’s text stays text', () => {
  const quote =
    '# <img src=x onerror=alert(1)> ![a](http://x.example/p.png) [b](javascript:1) `c`\n\n[1]: http://x.example'
  const markdown = render(quotesDraft(quote, [{ heading: quote, excerpts: excerptsWith(quote) }]), null)
  const typesIn = (node: Nodes): string[] => [node.type, ...('children' in node ? node.children.flatMap(typesIn) : [])]
  expect(typesIn(fromMarkdown(markdown)).filter((type) => /html|image|link|definition|code/i.test(type))).toEqual([])
})

test.each([
  ['Costs: up, or down?', 'Costs up, or down.md'],
  ['../../etc/passwd', 'etc passwd.md'],
  ['CON', 'Report CON.md'],
  ['???', 'Report.md'],
  ['word '.repeat(50), `${'word '.repeat(11).trim()}.md`],
])('names the file for %j', (title, name) => {
  expect(fileNameFor(title, 'md')).toBe(name)
})
