import { z } from 'zod'
import { interleave } from '@shared/format/words'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { RunContext, StepHandle } from '../../agent/context'
import { leftInAll } from '../../agent/spend'
import type { Progress } from '../../library/indexing/folders'
import { needOf } from '../../library/needs'
import { describeUnusable, unusableAmong } from '../../library/selection'
import { prepareSearch, readAdded, readLinksIn } from '../../steps/given-sources'
import { wholeReadingOf } from '../../steps/whole-documents'
import { placeSchema, type Place } from '../../store/library/passages'
import type { Source } from '../../store/runs/sources'
import type { SourceRange } from '../../text/evidence'
import { evaluateArithmetic } from '../../text/figures/arithmetic'
import { closestTo } from '../../text/terms'
import { Documents, findPassages } from '../../tools/documents'
import { listTools } from '../../tools/mcp-calls'
import { remember } from './memory'
import type { AskState, AskUpdate } from './state'

const wholeSchema = z.object({ snapshotId: z.string(), changesOnly: z.boolean() })
const OPENING = { cited: 4, found: 4 }

/** Readies a turn: its files and links, its memory, and the passages that it is likeliest to need. */
export async function recall(state: AskState, run: RunContext): Promise<AskUpdate> {
  const { question, reach } = run.input
  const branch = run.branch('recall', { agent: 'analyst', allowance: leftInAll(run.limits, state) })
  await readAdded(run)
  await readLinksIn([question], run)
  await prepareSearch(run, branch)
  const step = branch.step('sources', 'Looking through the sources')
  const indexed = reach.documents ? await readNeeded(run, step) : []
  const unusable = unusableAmong(indexed, run.input).map(describeUnusable)

  const documents = new Documents(run, branch)
  const needsPassages = run.hasModel && !evaluateArithmetic(question).ok
  const { items: opening, unread = 0 } = needsPassages
    ? await documents.lookUp('opening', question, placeSchema, { question }, async (corpus) => {
        const held = new Set(corpus.snapshotIds)
        const cited = citedLately(run).filter(({ snapshotId }) => held.has(snapshotId))
        const found = await findPassages(run, corpus, question, OPENING.found)
        return { items: interleave<Place>([cited.slice(0, OPENING.cited), found]) }
      })
    : { items: [], unread: 0 }
  const { items: whole } = await documents.lookUp('whole', question, wholeSchema, 'none', (corpus) => {
    const reading = wholeReadingOf(run, question, corpus)
    return { items: reading?.snapshotIds.map((snapshotId) => ({ ...reading, snapshotId })) ?? [] }
  })
  step.done('Looked through the sources')

  const memory = await remember(run, branch)
  return {
    memory,
    opening,
    unread,
    whole: whole[0]
      ? { snapshotIds: whole.map(({ snapshotId }) => snapshotId), changesOnly: whole[0].changesOnly }
      : null,
    exit: run.hasModel ? null : 'no-model',
    notes: run.hasModel ? (await listTools(run)).problems : [],
    shortfalls: unusable,
    spent: branch.spent(),
  }
}

/** Waits for the library's files that the question needs. */
function readNeeded({ library, input, signal }: RunContext, step: StepHandle): Promise<Source[]> {
  const onProgress = ({ done, total }: Progress): void => step.progress(done, total)
  return library.sources.read(input, { signal, onProgress, need: needOf([input.question]) })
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
