import { z } from 'zod'
import type { LibraryHit } from '@shared/contract/library'
import { countOf } from '@shared/format/words'
import { summariseCoverage } from '@shared/report/reading'
import type { FolderIndex, IndexProgress, Workspace } from '../../../workspace/types'
import { readJsonLines } from '../inputs'
import { selectionOf, type SourceOptions } from '../lookup'
import { EXIT, print, printJson, tell, UsageError, wantsJsonLines, type ExitStatus, type JsonOption } from '../output'
import { createStatusLine } from '../terminal/live-steps'
import { oneLine, screenOf, wrap } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption, SourceOptions {
  queries?: string
  k: number
  in?: string[]
}

const QUERY_LINES = {
  schema: z.object({ _id: z.union([z.string(), z.number()]), text: z.string() }),
  singular: 'query',
  plural: 'queries',
  example: '{"_id": "q1", "text": "what to look for"}',
}

type Hit = Pick<LibraryHit, 'source' | 'name' | 'page' | 'locator' | 'text'> & { score?: number }

interface Query {
  /** Null for the query on the command line. */
  _id: string | number | null
  text: string
}

export async function search(query: string | undefined, options: Options): Promise<ExitStatus> {
  const queries = await queriesFrom(query, options.queries)
  return withWorkspace(async (workspace) => {
    const index = await indexWithProgress(workspace, options)
    const within = index.corpus.within(options.in ?? [])
    for (const { _id, text } of queries) {
      const hits = await index.search(text, options.k, within)
      await (wantsJsonLines(options) ? printJson({ _id, hits: hits.map(jsonOf) }) : print(render(text, hits)))
    }
    for (const note of index.notes()) tell(note)
    return EXIT.done
  })
}

export async function find(text: string, options: Omit<Options, 'queries' | 'k'>): Promise<ExitStatus> {
  if (!text.trim()) throw new UsageError('There is nothing to find. Type a word or a phrase.')
  return withWorkspace(async (workspace) => {
    const { corpus, find: findText } = await indexWithProgress(workspace, options, false)
    const { total, hits } = findText(text, corpus.within(options.in ?? []))
    const places = hits.map((hit) => ({ ...corpus.documentOf(hit.snapshotId), ...hit }))
    await (wantsJsonLines(options)
      ? printJson({ total, hits: places.map(jsonOf) })
      : print(render(`${text}: ${countOf(total, 'place')}`, places)))
    return EXIT.done
  })
}

async function queriesFrom(query: string | undefined, file: string | undefined): Promise<Query[]> {
  if (query !== undefined && file !== undefined) throw new UsageError('Give a query or --queries, not both.')
  if (file !== undefined) return readJsonLines(file, QUERY_LINES)
  if (!query?.trim()) throw new UsageError('There is no query. Type what to look for, or give --queries FILE.')
  return [{ _id: null, text: query }]
}

export async function indexWithProgress(
  workspace: Workspace,
  options: SourceOptions,
  isEmbedded: boolean = true,
): Promise<FolderIndex> {
  const selection = await selectionOf(workspace, options)
  if (selection === null) throw new UsageError('Give --folder DIR or --project NAME, or --zotero DIR.')
  const statusLine = createStatusLine()
  const index = await workspace
    .indexFolder(selection, (progress) => statusLine.set(describe(progress)), isEmbedded)
    .finally(() => statusLine.clear())
  tell(summariseCoverage(index.coverage))
  for (const { name, state, reason } of index.coverage) {
    if (reason !== null) tell(`  ${oneLine(`${name} (${state}): ${reason}`)}`)
  }
  return index
}

function describe({ stage, done, total }: IndexProgress): string {
  if (stage === 'downloading') return `Downloading the search models · ${Math.floor((100 * done) / total)}%`
  return `${stage === 'reading' ? 'Reading' : 'Embedding'} · ${done} of ${total}`
}

function jsonOf({ source, page, locator, text, score }: Hit): object {
  return { source, page, locator, text, score }
}

function render(query: string, hits: Hit[]): string {
  const screen = screenOf(process.stdout)
  const passages = hits.map(({ name, locator, text }, index) => {
    const place = screen.paint('cyan', oneLine([name, locator].filter(Boolean).join(', ')))
    return wrap(`${place}\n${oneLine(text)}`, screen.width, `${index + 1}. `)
  })
  const body = passages.length > 0 ? passages : ['No passage matches.']
  return `\n${[screen.paint('bold', oneLine(query)), ...body].join('\n\n')}`
}
