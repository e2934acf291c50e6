import type { Handlers, Input } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { changeCap } from '@shared/runs/cap'
import { REPLIES_TO, type Prompt } from '@shared/runs/prompts'
import { KINDS } from '@shared/runs/tasks'
import { isFinished, openPromptOf, type RunView } from '@shared/runs/view'
import type { KeyedEvent } from '../../store/runs/events'
import { restartRun, setRunTerms, type Run } from '../../store/runs/runs'
import { loadGraph } from '../../workflows/load'
import { refuseForgotten, runOf } from '../find'
import { refuseUnpricedCap } from '../ledger'
import { replyEvent, statusEvent, type Runner, type RunnerParts } from '../runner'
import { prepareRun, type StartParts } from '../start'

const WAITING: Record<Prompt['kind'], string> = {
  clarify: 'A question is waiting for your answer.',
  brief: 'The brief is waiting for your approval.',
  columns: 'The table’s columns are waiting for your approval.',
  tool: 'A tool call is waiting for your approval.',
}

export interface RunParts extends StartParts, Pick<RunnerParts, 'checkpoints'> {
  runner: Runner
}

type RunCall = 'run' | 'resume' | 'cancel' | 'steer' | 'writeNow'

export function runHandlers(parts: RunParts): Handlers<RunCall> {
  const { db, log, runner, services: finder } = parts
  /** Sends the run a message. It needs no lock: the run's owner, in any process, reads it from the event log. */
  const tell = (runId: string, event: KeyedEvent): undefined => {
    log.commit(runId, [event], () => {
      if (runOf(db, runId).status !== 'running')
        throw new UserError('This research is not running. Resume it, or ask a further question.')
    })
  }

  return {
    async run(request) {
      const { services, runId, threadId, create } = await prepareRun(parts, request)
      runner.launch(runId, services, create)
      return { threadId, runId }
    },

    async resume({ runId, answer, message, ...request }) {
      const stored = runOf(db, runId)
      const terms = { cap: changeCap(stored.cap, request.cap), quotesOnly: request.quotesOnly || stored.quotesOnly }
      const services = await finder.forRun(stored.input.reach, terms.quotesOnly)
      const { version } = await loadGraph(stored.graph)
      // The checkpointer makes its own tables, which a restart empties.
      await parts.checkpoints()
      refuseUnpricedCap(terms.cap, services.models)
      if (services.models && !isFinished(stored.status)) refuseForgotten(parts, runId)
      runner.recoverOrphans()
      runner.launch(runId, services, () => {
        const run = runOf(db, runId)
        const isOlder = run.graphVersion < version
        refuseToContinue(run, isOlder ? run.graphVersion : version)
        const replies = replyEvents(openPromptOf(log.viewOf(runId)), answer)
        const messages = message === undefined ? [] : [steeringEvent(run, message)]
        log.commit(
          runId,
          [...replies, ...(isOlder ? [restartEvent(log.viewOf(runId))] : []), ...messages, statusEvent('running')],
          () => {
            setRunTerms(db, runId, terms)
            if (isOlder) restartRun(db, runId, version)
          },
        )
        return { ...run, ...terms }
      })
    },

    steer: ({ runId, text }) => tell(runId, steeringEvent(runOf(db, runId), text)),

    writeNow: ({ runId }) => tell(runId, { key: 'hurried', event: { type: 'hurried' } }),

    async cancel({ runId }) {
      await runner.cancel(runOf(db, runId).id)
    },
  }
}

export function refuseToContinue({ status, graphVersion }: Run, currentVersion: number): void {
  if (isFinished(status)) throw new UserError('This research has already finished.')
  if (graphVersion !== currentVersion)
    throw new UserError('This research was started by another version of Footnote. Ask the question again.')
}

function restartEvent({ timeline }: RunView): KeyedEvent {
  const isApproved = timeline.some((entry) => entry.type === 'prompt' && entry.reply?.kind === 'approve')
  const label = `Starting again from your ${isApproved ? 'approved brief' : 'question'}`
  const detail = 'An earlier version of Footnote began this run. Model replies that still fit are not paid for again.'
  return {
    key: null,
    event: { type: 'step', step: { id: 'restart', agent: 'orchestrator', state: 'done', label, detail, parent: null } },
  }
}

function steeringEvent({ graph }: Run, text: string): KeyedEvent {
  if (KINDS[graph].takesSteering) return { key: null, event: { type: 'steered', text } }
  throw new UserError(`This ${KINDS[graph].noun} takes no messages. Let it finish, and then ask a further question.`)
}

function replyEvents(prompt: Prompt | null, answer: Input<'resume'>['answer']): KeyedEvent[] {
  if (answer === null) {
    if (prompt === null) return []
    throw new UserError(WAITING[prompt.kind])
  }
  if (prompt?.id !== answer.promptId)
    throw new UserError('This has been answered already, or the research has moved on.')
  if (!REPLIES_TO[prompt.kind].includes(answer.reply.kind))
    throw new UserError('That reply does not fit what was asked.')
  return [replyEvent(prompt, answer.reply)]
}
