import { shorten } from '@shared/format/words'
import { isAddress, sentencesOf, textOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { TaskResult } from '../../agent/assignment'
import type { RunContext } from '../../agent/context'
import type { ResearchState, ResearchUpdate } from '../../workflows/research/state'

/** The report that the run builds on, as it was when the run began. */
export function earlierOf(run: RunContext): { question: string; goal: string; report: Draft } | null {
  return run.view().basis
}

/** That report, citing the run's own copies of sources that have since been read again. */
export function earlierReportOf(run: RunContext): Draft | undefined {
  const [report, corpus] = [earlierOf(run)?.report, run.corpus()]
  return report && { ...report, citations: report.citations.map((citation) => corpus.carryOver(citation)) }
}

/** What that report cites, as if researchers had just found it. The user's files stay apart from the web. */
export function earlierResults(run: RunContext): TaskResult[] {
  const [question = '', report] = [earlierOf(run)?.question, earlierReportOf(run)]
  if (!report) return []
  const held = new Set(run.corpus().snapshotIds)
  const sentences = sentencesOf(report.blocks)
  const cited = report.citations.filter(({ snapshotId }) => held.has(snapshotId))
  // A sentence of the report may draw on the user's files, so evidence from the web goes by its own words.
  return [...Map.groupBy(cited, ({ source }): TaskResult['route'] => (isAddress(source) ? 'web' : 'documents'))].map(
    ([route, citations]) => ({
      id: `earlier/${route}`,
      route,
      question,
      queries: [question],
      unanswered: null,
      isUnreachable: false,
      findings: citations.map(({ number, snapshotId, start, end, quote }) => {
        const sentence = route === 'documents' && sentences.find((one) => one.citations.includes(number))
        return { note: shorten(sentence ? textOf(sentence) : quote, 200), ranges: [{ snapshotId, start, end }] }
      }),
    }),
  )
}

export function isRevision({ input: { task } }: Pick<RunContext, 'input'>): boolean {
  return task.kind === 'research' && task.builds === 'revise'
}

export function isFromTable({ input: { task } }: Pick<RunContext, 'input'>): boolean {
  return task.kind === 'research' && task.builds === 'table'
}

/** A revision needs no brief and no researcher: the goal is the earlier one, and the user's words are its critique. */
export function reopen(_: ResearchState, run: RunContext): ResearchUpdate {
  if (isFromTable(run)) {
    const goal = `${run.input.question}\n${earlierOf(run)?.goal}`
    // No model wrote it, so its figures are given, as are those of a brief that the user has edited.
    return { brief: { goal, questions: [] }, edits: [goal], isApproved: true, results: earlierResults(run) }
  }
  const goal = `${earlierOf(run)?.goal}\nThe user has read the report, and asks: ${run.input.question}`
  return { brief: { goal, questions: [] }, isApproved: true, results: earlierResults(run) }
}
