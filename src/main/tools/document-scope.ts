import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import { givenSources } from '../agent/context'
import { NOTHING_NEW, NumberedPassages } from '../agent/numbered-passages'
import { defineTool, type Tool } from '../agent/tool-loop'
import { describeHits } from '../extractive/judged-quotes'
import type { Corpus } from '../library/corpus'
import { parseJsonReply } from '../models/chat'
import type { StoredPassage } from '../store/library/passages'
import type { Source } from '../store/runs/sources'
import { folderTools } from './browse-folder'
import { labelOf, listToolsFor, specOf, UNMARKED, useTool } from './mcp-calls'
import { REMARK_TOKENS, retrieve, type ResearcherContext, type SearchScope } from './search-scope'

/** More than a result can show, since some will have been seen. */
const PASSAGES_A_SEARCH = 14

export async function documentScope(researcher: ResearcherContext): Promise<SearchScope> {
  const { run, lane, assignment } = researcher
  const corpus = run.corpus(givenSources(run))
  // Results can be read and cited, but stay out of searches, which would otherwise depend on which call came back first.
  let withResults = corpus
  const numbered = new NumberedPassages((id) => withResults.documentOf(id), assignment.seen.ranges)
  const results: Source[] = []
  const onResult = (source: Source): void => {
    results.push(source)
    withResults = run.corpus([...corpus.sources, ...results])
  }
  const { folder, picked, reach } = run.input
  return {
    numbered,
    role: 'You are a document analyst, searching the user’s own files.',
    async search(query, id) {
      const quoted = `“${shorten(query, 100)}”`
      const step = lane.step(id, `Searching for ${quoted}`)
      const hits = await retrieve(researcher, corpus, query, PASSAGES_A_SEARCH)
      step.done(`Searched for ${quoted}`, describeHits(hits))
      if (hits.length === 0) return () => 'No passage has those words.'
      return (tokens) => numbered.show(hits, tokens - REMARK_TOKENS).text || NOTHING_NEW
    },
    tools: [
      openTool(researcher, () => withResults, numbered),
      ...(folder !== null && picked === null && reach.documents ? folderTools(folder, researcher) : []),
      ...(await usersTools(researcher, numbered, onResult)),
    ],
    corpus: () => corpus,
    outage: () => null,
  }
}

function openTool({ lane }: ResearcherContext, atHand: () => Corpus, numbered: NumberedPassages): Tool {
  return defineTool({
    name: 'read',
    description: 'Reads a file in order, from its start or from a page. Call it again to read on.',
    schema: z.object({ file: z.string(), page: z.int().optional() }),
    reads: true,
    run({ file, page }, id) {
      const corpus = atHand()
      const source = findSource(corpus.sources, file)
      const step = lane.step(id, `Opening ${shorten(file, 100)}`)
      if (!source?.snapshotId) {
        const reason = source?.reason ?? 'It is not among the files of this research.'
        step.failed(`Could not open ${shorten(file, 100)}`, reason)
        return `That file cannot be opened. ${reason}`
      }
      const passages = corpus
        .passagesOf(source.snapshotId)
        .filter((passage) => (passage.page ?? Infinity) >= (page ?? 1))
      return (tokens) => {
        const { text, shown, left } = numbered.show(passages, tokens - REMARK_TOKENS)
        step.done(`Opened ${source.name}`, describePages(shown))
        return `${text}\n${left === 0 ? 'You have seen all of it from there on.' : `${countOf(left, 'more passage')} follow.`}`
      }
    },
  })
}

/** By its path, by the end of its path or, for a link that the user gave, by its site. */
function findSource(sources: Source[], file: string): Source | undefined {
  const wanted = file
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
  const named = (test: (name: string, source: Source) => boolean): Source | undefined =>
    sources.find((source) => test(source.name.normalize(), source))
  return (
    named((name) => name === wanted) ??
    named((name) => name.endsWith(`/${wanted}`)) ??
    named((_, { via, source }) => via === 'link' && new URL(source).host === wanted)
  )
}

function describePages(passages: StoredPassage[]): string | null {
  const [first, last] = [passages[0]?.page, passages.at(-1)?.page]
  if (!first || !last) return null
  return first === last ? `Page ${first}` : `Pages ${first}–${last}`
}

/** The user's MCP tools that may run unasked. `onResult` is told of each result before the model is shown it. */
async function usersTools(
  researcher: ResearcherContext,
  numbered: NumberedPassages,
  onResult: (source: Source) => void,
): Promise<Tool[]> {
  const { run, branch, lane, assignment } = researcher
  const { tools } = await listToolsFor(assignment.question, run, branch)
  return tools.map((tool) => ({
    spec: specOf(tool),
    reads: true,
    async call(args, id) {
      const input = parseJsonReply(args.trim() || '{}', z.looseObject({}))
      if (input === null) return 'Invalid arguments. Give a JSON object.'
      const label = labelOf(tool)
      const step = lane.step(id, `Using ${label}`)
      const used = await useTool(run, branch, { tool, input, isApproved: false })
      if (used.state !== 'done') {
        const reason = used.state === 'failed' ? used.reason : UNMARKED
        step.failed(`Could not use ${label}`, reason)
        return asData(reason)
      }
      const { source, remark } = used
      step.done(`Used ${label}`, remark)
      const note = asData(remark ?? '')
      if (!source?.snapshotId) return `It gave no text. ${note}`
      onResult(source)
      const passages = run.corpus([source]).passagesOf(source.snapshotId)
      return (tokens) => {
        const { text, left } = numbered.show(passages, tokens - 2 * REMARK_TOKENS)
        const rest = left > 0 && `${countOf(left, 'more passage')} follow: read it as a file to see them.`
        return [text, rest, note].filter(Boolean).join('\n') || 'Nothing new: you have seen this result.'
      }
    },
  }))
}
