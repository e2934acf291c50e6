import { z } from 'zod'
import { countOf } from '@shared/format/words'
import { describeSource } from '../agent/evidence-prompt'
import { attributes } from '../agent/prompting'
import { defineTool, optional, type Tool } from '../agent/tool'
import { takeWithin } from '../models/tokens'
import { quoted, REMARK_TOKENS, type ToolContext } from './context'
import { documentIdSchema, isDescribedBy } from './document-names'

const DOCUMENTS_A_CALL = 60

export function listDocumentsTool({ documents, step }: ToolContext): Tool {
  return defineTool({
    name: 'list_documents',
    description:
      'Lists the documents, with title, author, kind, period, length and the user’s tags. "filter" keeps those whose path, details or tags have all its words.',
    schema: z.object({ filter: optional(z.string().max(200)), from: optional(z.int().min(1)) }),
    resultTokens: 4_000,
    async run({ filter = '', from = 1 }, id) {
      const what = `the documents${filter && ` that match ${quoted([filter])}`}`
      const listing = step(id, `Listing ${what}`)
      const { items, total = 0 } = await documents.lookUp(
        'list',
        { filter, from },
        documentIdSchema,
        'all',
        (corpus) => {
          const all = corpus.snapshotIds
            .map((snapshotId) => corpus.documentOf(snapshotId))
            .filter((document) => filter === '' || isDescribedBy(document, filter))
            .toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
          return { items: all.slice(from - 1, from - 1 + DOCUMENTS_A_CALL), total: all.length }
        },
      )
      listing.done(`Listed ${what}`, countOf(total, 'document'))
      const { corpus } = documents
      const lines = items.map(({ snapshotId }) => {
        const document = corpus.documentOf(snapshotId)
        const by = document.authors.slice(0, 2).filter((author) => !document.title.includes(author))
        const pages = corpus.pageCountOf(snapshotId) || null
        const words = pages ? null : Math.round(corpus.bytesOf(snapshotId) / 6)
        const tags = document.tags?.join('; ') || null
        return `<source${describeSource(document)}${attributes({ by: by.join('; ') || null, pages, words, tags })}/>`
      })
      return (tokens) => {
        const shown = takeWithin(lines, tokens - REMARK_TOKENS, (line) => `${line}\n`)
        const next = from + shown.length
        const rest = next <= total ? ` For the rest, repeat the call with "from": ${next}, or filter.` : ''
        return [...shown, `${shown.length} of ${countOf(total, 'document')}.${rest}`].join('\n')
      }
    },
  })
}
