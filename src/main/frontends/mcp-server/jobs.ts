import { setTimeout as sleep } from 'node:timers/promises'
import { USUAL_EXPORT } from '@shared/contract/export'
import { UserError } from '@shared/errors'
import { sentencesOf, textOf } from '@shared/report/reading'
import { problemOf } from '@shared/runs/result'
import { isFinished, type RunView } from '@shared/runs/view'
import { timeLimit, untilAborted } from '../../platform/time'
import type { RestrictedSession } from '../../runs/restricted/session'
import type { Workspace } from '../../workspace/types'
import { checkClaims, type Checked } from './check-claims'
import { claimOf, describeClaims, type Outcome } from './outcome'

const LOOK_MS = 100
const CHECKS_KEPT = 50
const CALL_AGAIN = 'Call get_result with this id.'

type Standing = Pick<Outcome, 'status' | 'text' | 'model' | 'notes'> & Partial<Outcome>

/** Research and checks, which may take longer than a client waits. Research is stored; a check lasts with the server. */
export class Jobs {
  private readonly checks = new Map<string, Promise<Checked>>()

  constructor(
    private readonly workspace: Workspace,
    private readonly session: RestrictedSession,
  ) {}

  startCheck(claims: Parameters<typeof checkClaims>[1]): string {
    const id = `check-${crypto.randomUUID().slice(0, 8)}`
    const checking = this.session.read('check').then((reading) => checkClaims(reading, claims))
    // Whoever asks for the outcome is told of a failure.
    checking.catch(() => undefined)
    this.checks.set(id, checking)
    for (const old of [...this.checks.keys()].slice(0, -CHECKS_KEPT)) this.checks.delete(old)
    return id
  }

  /** Waits up to so many seconds for it to end. */
  async outcomeOf(id: string, seconds: number, signal: AbortSignal): Promise<Outcome> {
    const deadline = timeLimit(seconds * 1000)
    const checking = this.checks.get(id)
    const standing = await (checking ? this.ofCheck(checking, deadline) : this.ofResearch(id, deadline, signal))
    return { id, markdown: '', claims: [], ...standing, spentUsd: Number(this.session.budget.spentUsd.toFixed(6)) }
  }

  private async ofCheck(checking: Promise<Checked>, deadline: AbortSignal): Promise<Standing> {
    const checked = await untilAborted(checking, deadline).catch((error: unknown) => {
      if (error !== deadline.reason) throw error
    })
    const { name: model, notes } = await this.session.model()
    if (!checked) return { status: 'running', text: `The check is not finished. ${CALL_AGAIN}`, model, notes }
    const { claims, evidence } = checked
    if (this.session.isAnyExcluded(evidence))
      throw new UserError('This check rests on a file that the user has since forgotten or removed. Check again.')
    return { status: 'completed', text: describeClaims(claims), model, claims, notes: [...notes, ...checked.notes] }
  }

  private async ofResearch(runId: string, deadline: AbortSignal, signal: AbortSignal): Promise<Standing> {
    const { session } = this
    while (session.isAtWork(runId) && !deadline.aborted) await sleep(LOOK_MS, undefined, { signal })
    const view = session.viewOf(runId)
    const { status, report, threadId } = view
    // A finished report needs no model, so one that cannot be reached does not withhold it.
    const { name, notes } = await session.model().catch(() => ({ name: null, notes: [] }))
    if (!report || !isFinished(status))
      return { status, threadId, text: describeUnfinished(view, name), model: name, notes }

    const options = { ...USUAL_EXPORT, quotes: false, clean: true }
    const { content } = await this.workspace.call('exportReport', { runId, format: 'md', options })
    const claims = sentencesOf(report.blocks)
      .filter(({ verdict }) => verdict !== null)
      .map((sentence) =>
        claimOf(
          textOf(sentence),
          sentence,
          sentence.citations.flatMap((number) => report.citations[number - 1] ?? []),
        ),
      )
      .toSorted((a, b) => Number(b.isDoubt) - Number(a.isDoubt))
    const by = report.writtenBy === null ? 'Quotes only: no model wrote this.' : `Written by ${report.writtenBy}.`
    return {
      status,
      threadId,
      text: `${by} ${describeClaims(claims)}`,
      model: report.writtenBy,
      notes: [...notes, ...report.notes],
      markdown: String(content),
      claims,
    }
  }
}

function describeUnfinished(view: RunView, model: string | null): string {
  if (view.status === 'cancelled') return 'The user stopped this research.'
  if (view.status !== 'running') {
    const why = view.status === 'waiting' ? 'It stopped at its brief.' : problemOf(view)
    return `${why} Nothing is lost: call start_research with this id as "resume".`
  }
  const step = view.timeline.findLast((entry) => entry.type === 'step')?.step.label
  return `It is running, ${model === null ? 'as Quotes only' : `with ${model}`}${step ? ` (${step})` : ''}. ${CALL_AGAIN}`
}
