import { reachesOut } from '@shared/runs/depth'
import { givenSources, type RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { needOf } from '../../library/needs'
import { notesOnSearch, prepareSearch, readAdded, readLibrary, readLinksIn, readNames } from '../../steps/given-sources'
import { listTools } from '../../tools/mcp-calls'
import { earlierResults, usersOwnWords } from './request'
import { shapeAsked } from './shape/request'
import type { ResearchState, ResearchUpdate } from './state'

const NAMES_SHOWN_TO_MODELS = 40

/** Finds out which files there are, and what shape the report is to have. */
export async function survey({ brief }: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  const files = await listFiles(run)
  const { shape, notes } = await shapeAsked(run)
  return { files, notes, ...(shape && { brief: { ...brief, shape } }) }
}

async function listFiles(run: RunContext): Promise<ResearchState['files']> {
  if (!run.input.reach.documents) return filesOf([])
  await readAdded(run)
  const listed = await run.library.sources.list(run.input, run.signal)
  return filesOf([...readNames(run), ...listed.map(({ name }) => name)])
}

/** The library's documents, the links that the user gave, and the evidence of any report that the run builds on. */
export async function readSources(
  state: ResearchState,
  run: RunContext,
): Promise<Pick<ResearchState, 'files' | 'results' | 'notes'>> {
  const { reach } = run.input
  const branch = run.branch('sources', { agent: 'orchestrator', allowance: NO_SPEND })
  if (reachesOut(reach)) run.library.warmUp()
  await readLinksIn(usersOwnWords(state, run), run)
  await prepareSearch(run, branch)
  // An article plans in this same node, so on a replay it must find the same files read.
  const need = run.input.task.kind === 'article' ? undefined : needOf([run.input.question, state.brief.goal])
  await readLibrary(run, branch, { need })
  const given = givenSources(run)
  return {
    files: filesOf(readNames(run)),
    results: earlierResults(run),
    notes: [...notesOnSearch(given, run), ...(run.hasModel && given.length > 0 ? (await listTools(run)).problems : [])],
  }
}

function filesOf(names: string[]): ResearchState['files'] {
  return { count: names.length, someNames: names.slice(0, NAMES_SHOWN_TO_MODELS) }
}
