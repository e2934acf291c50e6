import { z } from 'zod'
import { countOf, interleave } from '@shared/format/words'
import { NOTHING_NEW } from '../agent/numbered-passages'
import { defineTool, optional, type Tool, type Wording } from '../agent/tool'
import { querySchema, quoted, REMARK_TOKENS, shortNameOf, type ToolContext } from './context'
import { documentNameSchema, documentsNamed } from './document-names'
import { describeLeftOut } from './documents'

/** More than a result shows, since some will have been seen. */
const PASSAGES_A_QUERY = 14
const TOKENS_A_QUERY = 2_600

export function searchTool(context: ToolContext): Tool {
  return defineTool({
    name: 'search',
    description:
      'Finds the best passages for each query, in all documents or those named. Use words that the answer itself would contain.',
    schema: z.object({ queries: z.array(querySchema).min(1).max(6), documents: optional(z.array(documentNameSchema)) }),
    resultTokens: 6_000,
    run: async ({ queries, documents }, id) =>
      search(context, queries, id, documents?.length ? await documentsNamed(context, documents, id) : undefined),
  })
}

export async function search(context: ToolContext, queries: string[], id: string, within?: string[]): Promise<Wording> {
  const { documents, numbered } = context
  const what = `${describeScope(context, within)}for ${quoted(queries)}`
  const step = context.step(id, `Searching ${what}`)
  const found = await Promise.all(queries.map((query) => documents.search(query, PASSAGES_A_QUERY, within)))
  const hits = interleave(found.map(({ items }) => items))
  const unread = Math.max(...found.map((one) => one.unread ?? 0))
  const leftOut = unread > 0 ? `\n${describeLeftOut(unread)}` : ''
  step.done(`Searched ${what}`, describeHits(hits))
  return (tokens) => {
    if (hits.length === 0) return `No passage has those words.${leftOut}`
    const { text, left } = numbered.show(hits, Math.min(tokens, TOKENS_A_QUERY * queries.length) - REMARK_TOKENS)
    const how = context.isSingleUse
      ? 'name the documents, or search for something narrower'
      : 'search again to see them'
    const rest = left > 0 && `${countOf(left, 'weaker match', 'weaker matches')} did not fit: ${how}.`
    return ([text, rest].filter(Boolean).join('\n') || NOTHING_NEW) + leftOut
  }
}

/** For a step's label, with a space after it. Empty for all documents. */
export function describeScope({ documents }: ToolContext, within: string[] | undefined): string {
  if (!within?.[0]) return ''
  return `${within.length > 1 ? countOf(within.length, 'document') : shortNameOf(documents.corpus.documentOf(within[0]))} `
}

function describeHits(passages: { snapshotId: string }[]): string {
  if (passages.length === 0) return 'Nothing matched'
  const files = new Set(passages.map(({ snapshotId }) => snapshotId))
  return `${countOf(passages.length, 'passage')} in ${countOf(files.size, 'file')}`
}
