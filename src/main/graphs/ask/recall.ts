import { interleave } from '@shared/interleave'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { RunContext } from '../../agent/context'
import { leftInAll } from '../../agent/spend'
import { closestTo } from '../../library/word-overlap'
import { notesOnIndexing, prepareSearch, readAdded, readLinksIn } from '../../steps/given-sources'
import type { SourceRange } from '../../text/evidence'
import { evaluateArithmetic } from '../../text/figures/arithmetic'
import { listTools } from '../../tools/mcp-calls'
import { lookUp, searchFor } from '../../tools/search-sources'
import { remember } from '../../workflows/ask/memory'
import type { AskState, AskUpdate } from '../../workflows/ask/state'

const OPENING = { cited: 4, found: 4 }

/** Readies a turn: its files and links, its memory, and the passages that it is likeliest to need. */
export async function recall(state: AskState, run: RunContext): Promise<AskUpdate> {
  const { question, folder, picked, reach } = run.input
  const branch = run.branch('recall', { agent: 'analyst', allowance: leftInAll(run.limits, state) })
  await readAdded(run)
  await readLinksIn([question], run)
  await prepareSearch(run, branch)
  const step = branch.step('sources', 'Looking through the sources')
  const onProgress = ({ done, total }: { done: number; total: number }): void => step.progress(done, total)
  const inFolder =
    folder !== null && reach.documents
      ? await run.library.readFolder(folder, { signal: run.signal, picked, onProgress })
      : []
  const unusable = inFolder
    .filter(({ source }) => source === folder)
    .map(({ reason }) => `${folder} cannot be used. ${reason}`)

  const needsPassages = run.hasModel && !evaluateArithmetic(question).ok
  const opening = needsPassages
    ? await lookUp(run, branch, { kind: 'opening', query: question }, async (corpus) => {
        const held = new Set(corpus.snapshotIds)
        const cited = citedLately(run).filter(({ snapshotId }) => held.has(snapshotId))
        return interleave([cited.slice(0, OPENING.cited), await searchFor(run, question, OPENING.found)(corpus)])
      })
    : []
  step.done('Looked through the sources')

  const memory = await remember(run, branch)
  return {
    memory,
    opening: opening.map(({ snapshotId, start }) => ({ snapshotId, start })),
    exit: run.hasModel ? null : 'no-model',
    notes: run.hasModel ? (await listTools(run)).problems : [],
    shortfalls: [...unusable, ...notesOnIndexing(inFolder)],
    spent: branch.spent(),
  }
}

/** The evidence of the latest report and the latest answer that bears on the question, or else the answer's own. */
function citedLately({ thread, input }: RunContext): SourceRange[] {
  const last = thread.length > 0 ? thread.viewAt(thread.length - 1).report : null
  const claims = [last, thread.latestReport()?.report].flatMap((report) =>
    sentencesOf(report?.blocks ?? []).flatMap((sentence) =>
      sentence.citations
        .flatMap((number) => report?.citations[number - 1] ?? [])
        .map((citation) => ({ citation, sentence })),
    ),
  )
  const closest = closestTo(
    input.question,
    claims,
    OPENING.cited,
    ({ citation, sentence }) => `${textOf(sentence)} ${citation.quote}`,
  )
  return closest.length > 0 ? closest.map(({ citation }) => citation) : (last?.citations ?? [])
}
