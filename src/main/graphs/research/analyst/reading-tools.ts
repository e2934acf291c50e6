import { z } from 'zod'
import { countOf, shorten } from '@shared/words'
import type { Corpus } from '../../../library/corpus'
import { placeSchema, type StoredPassage } from '../../../store/passages'
import type { Source } from '../../../store/sources'
import type { Branch } from '../../context'
import { defineTool, type Tool } from '../../tool-loop'
import type { Desk } from './desk'

const PASSAGES_A_SEARCH = 6
/** Leaves room in a result for the words around its passages. */
const REMARK_TOKENS = 40

/** Recorded, since ranking shifts as other runs add to the index. */
export async function searchPassages(branch: Branch, corpus: Corpus, query: string): Promise<StoredPassage[]> {
  const places = await branch.record('retrieval', query, z.array(placeSchema), () =>
    corpus.search(query, PASSAGES_A_SEARCH),
  )
  return places.map((place) => corpus.passageAt(place))
}

export function describeHits(passages: StoredPassage[]): string {
  if (passages.length === 0) return 'Nothing matched'
  const files = new Set(passages.map(({ snapshotId }) => snapshotId))
  return `${countOf(passages.length, 'passage')} in ${countOf(files.size, 'file')}`
}

export function searchTool(branch: Branch, corpus: Corpus, desk: Desk): Tool {
  return defineTool({
    name: 'search',
    description: 'Keyword search inside all the files. Use a few words that the answer itself would contain.',
    schema: z.object({ query: z.string().min(1) }),
    async run({ query }, { id, tokens }) {
      const quoted = `“${shorten(query, 100)}”`
      const step = branch.step(id, 'analyst', `Searching for ${quoted}`)
      const hits = await searchPassages(branch, corpus, query)
      step.done(`Searched for ${quoted}`, describeHits(hits))
      if (hits.length === 0) return 'No passage has those words. Try others.'
      return desk.show(hits, tokens - REMARK_TOKENS).text || 'Nothing new: you have seen the passages that match.'
    },
  })
}

export function openTool(branch: Branch, corpus: Corpus, desk: Desk): Tool {
  return defineTool({
    name: 'open_file',
    description: 'Reads a file in order, from its start or from a page. Call it again to read on.',
    schema: z.object({ file: z.string(), page: z.int().nullish() }),
    run({ file, page }, { id, tokens }) {
      const source = findSource(corpus.sources, file)
      const step = branch.step(id, 'analyst', `Opening ${shorten(file, 100)}`)
      if (!source?.snapshotId) {
        const reason = source?.reason ?? 'It is not among the files of this research.'
        step.failed(`Could not open ${shorten(file, 100)}`, reason)
        return `That file cannot be opened. ${reason}`
      }
      const passages = corpus
        .passagesOf(source.snapshotId)
        .filter((passage) => (passage.page ?? Infinity) >= (page ?? 1))
      const { text, shown, left } = desk.show(passages, tokens - REMARK_TOKENS)
      step.done(`Opened ${source.name}`, describePages(shown))
      return `${text}\n${left === 0 ? 'You have seen all of it from there on.' : `${countOf(left, 'more passage')} follow.`}`
    },
  })
}

function findSource(sources: Source[], file: string): Source | undefined {
  const wanted = file
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
  return (
    sources.find(({ name }) => name.normalize() === wanted) ??
    sources.find(({ name }) => name.normalize().endsWith(`/${wanted}`))
  )
}

function describePages(passages: StoredPassage[]): string | null {
  const [first, last] = [passages[0]?.page, passages.at(-1)?.page]
  if (!first || !last) return null
  return first === last ? `Page ${first}` : `Pages ${first}–${last}`
}
