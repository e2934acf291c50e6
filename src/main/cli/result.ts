import type { Handoff, Seo } from '@shared/article'
import type { RunStatus } from '@shared/events'
import type { Prompt } from '@shared/prompts'
import type { Citation, Coverage, Report, Sentence, Verdict } from '@shared/report'
import { sentencesOf, textOf } from '@shared/report-reading'
import { isStopped, type Metrics, openPromptOf, type RunView, type UsageLine } from '@shared/run-view'
import type { Turn } from '@shared/turns'

interface Claim {
  text: string
  verdict: Verdict
  /** Only where the sentence is doubted. */
  reason?: string
  judge: Sentence['judge']
  citations: Pick<Citation, 'source' | 'title' | 'page' | 'locator' | 'quote'>[]
}

/** Outside scripts read these fields: add freely, rename nothing. */
export interface RunResult {
  threadId: string
  status: RunStatus
  /** Empty until there is a report. */
  markdown: string
  claims: Claim[]
  coverage: Pick<Coverage, 'source' | 'state' | 'reason'>[]
  metrics: Metrics
  usage: UsageLine[]
  /** An article's. */
  seo?: Seo
  handoffs?: Handoff[]
  /** An answer's. */
  turn?: Turn
  prompt?: Prompt
  error?: string
}

export function resultOf(threadId: string, view: RunView, markdown: string): RunResult {
  const { status, report, metrics, usage } = view
  return {
    threadId,
    status,
    markdown,
    claims: report ? claimsOf(report) : [],
    coverage: report?.coverage.map(({ source, state, reason }) => ({ source, state, reason })) ?? [],
    metrics: { ...metrics, seconds: Number(metrics.seconds.toFixed(3)) },
    usage,
    seo: report?.seo,
    handoffs: view.task.kind === 'article' ? view.handoffs : undefined,
    turn: view.turn ?? undefined,
    prompt: openPromptOf(view) ?? undefined,
    error: isStopped(status) ? problemOf(view) : undefined,
  }
}

export function problemOf({ status, problem }: RunView): string {
  return problem?.message ?? (status === 'failed' ? 'The run failed.' : `The run was ${status}.`)
}

function claimsOf(report: Report): Claim[] {
  return sentencesOf(report.blocks).flatMap((sentence) => {
    if (sentence.verdict === null) return []
    const citations = report.citations
      .filter(({ number }) => sentence.citations.includes(number))
      .map(({ source, title, page, locator, quote }) => ({ source, title, page, locator, quote }))
    const { verdict, reason, judge } = sentence
    return [{ text: textOf(sentence), verdict, reason: reason ?? undefined, judge, citations }]
  })
}
