import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import { defineTool, optional, ToolFailure, type Tool } from '../agent/tool'
import type { StoredPassage } from '../store/library/passages'
import { stemsOf } from '../text/terms'
import { REMARK_TOKENS, shortNameOf, type ToolContext } from './context'
import { documentNamed, documentNameSchema } from './document-names'
import { isAmong, pagesSchema, partsOf, type Part } from './outline'

export function readTool(context: ToolContext): Tool {
  return defineTool({
    name: 'read',
    description:
      'Reads a document in order: from its start, some "pages" (like "60-62"), or the "section" or table with that title.',
    schema: z.object({
      document: documentNameSchema,
      pages: optional(pagesSchema),
      section: optional(z.string().max(300)),
      from: optional(z.int().min(1)),
    }),
    resultTokens: 7_000,
    async run({ document: name, pages, section, from = 1 }, id) {
      const document = await documentNamed(context, name, id)
      const { corpus } = context.documents
      const { snapshotId } = document
      const fail = (reason: string, advice: string): never => {
        const label = `Could not open ${shortNameOf(document)}`
        throw new ToolFailure('invalid-input', reason, { label, advice: `${reason} ${advice}` })
      }
      const parts = section === undefined ? [] : partsCalled(partsOf(corpus, snapshotId), section)
      const part = parts.find(({ page }) => isAmong(pages, page))
      if (section !== undefined && !part && pages === undefined)
        fail(`It has no section or table called “${shorten(section, 100)}”.`, 'Search it, or give pages.')
      const passages = corpus
        .passagesOf(snapshotId)
        .filter(({ start, end, page }) => (part ? start < part.end && end > part.start : isAmong(pages, page)))
        .slice(from - 1)
      const count = corpus.pageCountOf(snapshotId)
      if (passages.length === 0) fail('It has no text there.', count > 0 ? `It has ${countOf(count, 'page')}.` : '')

      return (tokens) => {
        const missing = corpus.missingFrom(snapshotId)
        const elsewhere = new Set(parts.flatMap(({ page }) => (page === part?.page ? [] : (page ?? []))))
        const notes = [
          part && elsewhere.size > 0 && `Such a title is also on p. ${[...elsewhere].slice(0, 8).join(', ')}.`,
          missing && asData(shorten(missing, 200)),
        ].filter(Boolean)
        const room = tokens - REMARK_TOKENS * (1 + notes.length)
        const { text, shown, left } = context.numbered.show(passages, room, { repeats: true })
        context.documents.markRead(shown)
        const where = [shortNameOf(document), part && shorten(part.title, 80), describePages(shown)]
        const label = where.filter(Boolean).join(', ')
        context.step(id, `Opening ${label}`).done(`Opened ${label}`)
        const rest = describePages(passages.slice(shown.length))
        const ending =
          left === 0
            ? 'That is all of it.'
            : `Cut: ${countOf(left, 'passage')} more${rest && ` (${rest})`}. To read on, repeat the call with "from": ${from + shown.length}.`
        return [text, [ending, ...notes].join(' ')].join('\n')
      }
    },
  })
}

/** Those whose title has every word, the closest title first and, of equals, the longest part. */
function partsCalled(parts: Part[], title: string): Part[] {
  const wanted = stemsOf(title.replace(/^(?:#+|table:|figure:) |, p\. \d+$|\S*…$/g, ''))
  return parts
    .map((part) => ({ part, stems: stemsOf(part.title) }))
    .filter(({ stems }) => wanted.length > 0 && wanted.every((stem) => stems.includes(stem)))
    .toSorted((a, b) => a.stems.length - b.stems.length || b.part.end - b.part.start - (a.part.end - a.part.start))
    .map(({ part }) => part)
}

function describePages(passages: StoredPassage[]): string {
  const [first, last] = [passages[0]?.page, passages.at(-1)?.page]
  if (!first || !last) return ''
  return first === last ? `p. ${first}` : `pp. ${first}–${last}`
}
