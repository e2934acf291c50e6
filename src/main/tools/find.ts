import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf } from '@shared/format/words'
import { placeOf } from '../agent/numbered-passages'
import { defineTool, optional, type Tool } from '../agent/tool'
import { findIn } from '../library/search/find'
import { estimateTokens } from '../models/tokens'
import type { StoredPassage } from '../store/library/passages'
import { overlaps, sourceRangeSchema } from '../text/evidence'
import { quoted, REMARK_TOKENS, type ToolContext } from './context'
import { documentNameSchema, documentsNamed, nameForModel } from './document-names'
import { describeScope } from './search'

const PLACES_A_CALL = 40
const hitSchema = sourceRangeSchema.extend({ locator: z.string().nullable(), text: z.string() })

export function findTool(context: ToolContext): Tool {
  const { documents, numbered } = context
  return defineTool({
    name: 'find',
    description: 'Counts and shows every place where an exact word or phrase stands, in all documents or those named.',
    schema: z.object({
      text: z.string().trim().min(1).max(200),
      documents: optional(z.array(documentNameSchema)),
      from: optional(z.int().min(1)),
    }),
    resultTokens: 4_000,
    async run({ text: wanted, documents: names, from = 1 }, id) {
      const within = names?.length ? await documentsNamed(context, names, id) : undefined
      const what = `through ${describeScope(context, within) || 'the documents '}for ${quoted([wanted])}`
      const step = context.step(id, `Looking ${what}`)
      const [request, scope] = [{ wanted, within, from }, within ? 'none' : 'all'] as const
      const { items, total = 0 } = await documents.lookUp('find', request, hitSchema, scope, (corpus) => {
        const found = findIn(corpus, wanted, within ?? corpus.snapshotIds, from - 1 + PLACES_A_CALL)
        return { items: found.hits.slice(from - 1), total: found.total }
      })
      step.done(`Looked ${what}`, countOf(total, 'place'))
      if (total === 0) return 'Those exact words stand nowhere. search also finds other forms and wordings.'

      const { corpus } = documents
      const hits = items.map((hit) => {
        const passage = corpus.findPassage(hit)
        const isQuotable =
          (passage?.kind === 'prose' || passage?.kind === 'table') &&
          passage.sentences.some((sentence) => overlaps({ ...hit, ...sentence }, hit))
        // A heading, a header row or a reference has no number, and so cannot be cited.
        const place = [nameForModel(corpus.documentOf(hit.snapshotId)), hit.locator].filter(Boolean).join(', ')
        return isQuotable ? { hit, passage } : { hit, line: asData(`Also in ${place}: ${hit.text}`) }
      })
      return (tokens) => {
        const layOut = (count: number): { lines: string[]; passages: StoredPassage[] } => {
          const some = hits.slice(0, count)
          const passages = Map.groupBy(
            some.flatMap(({ passage }) => passage ?? []),
            placeOf,
          )
          return {
            lines: some.flatMap(({ line }) => line ?? []),
            passages: [...passages.values()].flatMap(([first]) => first ?? []),
          }
        }
        const size = (count: number): number => {
          const { lines, passages } = layOut(count)
          return estimateTokens(lines.join('\n')) + numbered.tokensOf(passages, items)
        }
        let count = hits.length
        while (count > 1 && size(count) > tokens - REMARK_TOKENS) count -= 1
        const { lines, passages } = layOut(count)
        const { text } = numbered.show(passages, Infinity, { repeats: true, only: items })
        const next = from + count
        const rest = next <= total ? ` ${count} are shown: for the rest, repeat the call with "from": ${next}.` : ''
        return [`It stands in ${countOf(total, 'place')}.${rest}`, text, ...lines].filter(Boolean).join('\n')
      }
    },
  })
}
