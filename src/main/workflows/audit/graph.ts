import { resolve } from 'node:path'
import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { pastedSchema, type AuditedReference } from '@shared/audit/schema'
import type { Input } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { sentencesOf } from '@shared/report/reading'
import type { Report, Sentence } from '@shared/report/schema'
import type { TaskOf } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import type { RunContext } from '../../agent/context'
import { excerptsOf } from '../../agent/evidence-prompt'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { filesAfter, type Earlier, type Start } from '../../agent/start'
import { mapSentences, publish } from '../../claims/draft/manuscript'
import type { Reference } from '../../documents/cited/types'
import { inspectPath } from '../../library/files/walk'
import { coverageOf, notesOnIndexing } from '../../steps/given-sources'
import type { Excerpt } from '../../text/evidence'
import { check, findingsOn, usableSources } from './check'
import { locate } from './locate'
import { citedTextOf, nameOfAudited, readText } from './read'
import { AuditAnnotation, type AuditState, type AuditUpdate, type Located } from './state'

const NO_CITATIONS = 'No citation was found in this text. If it lost its links in copying, audit the file itself.'

/** The report is the text as it was written, with a verdict and its findings on each claim. */
async function deliver(state: AuditState, run: RunContext): Promise<AuditUpdate> {
  const { located, checked } = state
  const text = await citedTextOf(state.audited, run)
  const references = text.references.flatMap((reference, place) =>
    located[place] ? summaryOf(reference, located[place], run) : [],
  )
  const retractions = new Map(
    located.flatMap(({ read, retraction }) => (read && retraction ? [[read.source, retraction]] : [])),
  )

  const sentences = sentencesOf(text.blocks)
  const cells = new Set<Sentence | undefined>(sentencesOf(text.blocks.filter(({ type }) => type === 'table')))
  const excerpts: Excerpt[] = []
  const rulings = new Map<number, Partial<Sentence>>()
  const corpus = run.corpus(usableSources(state, run))
  const checks = new Map(checked.map((one) => [one.sentence, one]))
  for (const claim of text.claims) {
    const weighed = checks.get(claim.sentence)
    if (!weighed) continue
    const found = excerptsOf(weighed.evidence, corpus)
    const cited = claim.references.flatMap((place) => references[place] ?? [])
    const isSummed = weighed.calculation !== undefined && found[0]?.table !== undefined
    const ruling = findingsOn({ ...claim, isTabular: isSummed || cells.has(sentences[claim.sentence]) }, weighed, cited)
    if (ruling.verdict === 'uncited' && claim.isCovered) {
      rulings.set(claim.sentence, ruling)
      continue
    }
    const citations = found.map((excerpt) => excerpts.push({ ...excerpt, retracted: retractions.get(excerpt.source) }))
    rulings.set(claim.sentence, { ...ruling, citations, references: claim.references })
  }
  let position = 0
  const blocks = mapSentences(text.blocks, (sentence) => ({ ...sentence, ...rulings.get(position++) }))

  const name = nameOfAudited(run)
  const draft = publish({ title: text.title ?? name, blocks, excerpts })
  const { sources } = run.corpus()
  const report: Report = {
    ...draft,
    audit: { name, references },
    writtenBy: null,
    draftNumber: null,
    notes: [
      ...state.shortfalls,
      ...state.notes,
      ...notesOnIndexing(sources),
      ...(references.length === 0 ? [NO_CITATIONS] : []),
    ],
    coverage: coverageOf(sources, draft.citations),
  }
  run.announce({ type: 'report', report })
  return {}
}

function summaryOf(
  { label, entry }: Reference,
  { read, tried, state, findings, reason, candidates }: Located,
  run: RunContext,
): AuditedReference {
  const snapshotId = read?.snapshotId ?? null
  const title = read && snapshotId ? run.corpus([read]).documentOf(snapshotId).title : null
  return { label, entry, source: read?.source ?? tried, title, snapshotId, state, findings, reason, candidates }
}

/** An audit needs a text, and nothing else: what it cites may all be on the web, or nowhere. */
async function start(given: Start<TaskOf<'audit'>>, earlier: Earlier, request: Input<'run'>): Promise<Start> {
  const { recheck } = given.task
  const before = earlier.runs.find(({ id }) => id === recheck?.runId)
  const pasted = request.pasted ?? before?.input.pasted
  const known = new Set(before ? earlier.sourcesOf(before).map(({ source }) => source) : [])
  const chosen = Object.values(recheck?.files ?? {}).filter((path) => !known.has(path))
  const usual = { ...given, ...filesAfter(earlier, [...given.added, ...chosen]) }
  const { task, added } = usual
  if (task.file === null) {
    const { error } = pastedSchema.safeParse(pasted ?? '')
    if (error) throw new UserError(error.issues[0]?.message)
    return { ...usual, pasted, needsNoSource: true }
  }
  const file = resolve(task.file)
  const { kind, problem } = await inspectPath(file)
  if (problem !== null) throw new UserError(`${file} cannot be audited. ${problem}`)
  if (kind === 'folder') throw new UserError(`${file} is a folder. Choose the file to audit.`)
  return { ...usual, ...filesAfter(earlier, [file, ...added]), task: { ...task, file }, needsNoSource: true }
}

export const graph: GraphDefinition<'audit'> = { version: 2, build, start, explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(AuditAnnotation, NO_CONTEXT)
    .addNode('readText', withRun(readText))
    .addNode('locate', withRun(locate))
    .addNode('check', withRun(check))
    .addNode('deliver', withRun(deliver))

    .addEdge(START, 'readText')
    .addEdge('readText', 'locate')
    .addEdge('locate', 'check')
    .addEdge('check', 'deliver')
    .addEdge('deliver', END)
    .compile({ checkpointer })
}

function explainEnd({ report }: RunView): string[] {
  const claims = sentencesOf(report?.blocks ?? []).filter(({ verdict }) => verdict !== null)
  return report ? [`It came to the end of the text, which has ${countOf(claims.length, 'claim')}.`] : []
}
