import { resolve } from 'node:path'
import { UserError } from '@shared/errors'
import type { Handlers, Input } from '@shared/ipc'
import type { Prompt, Reply } from '@shared/prompts'
import { isFinished, openPromptOf } from '@shared/run-view'
import { shorten } from '@shared/words'
import type { Host } from '../host'
import type { Preferences } from '../settings/preferences'
import type { Database } from '../store/database'
import type { KeyedEvent } from '../store/events'
import { findRun, insertRun, type Run, runsOfThread, setRunTerms } from '../store/runs'
import { saveRunSources } from '../store/sources'
import { insertThread } from '../store/threads'
import type { EventLog } from './event-log'
import { refuseUnpricedCap } from './forecast'
import { filesOfNextRun, refuseWithoutSources } from './run-sources'
import type { ServiceFinder } from './services'
import { type Runner, statusEvent } from './runner'
import { TITLE_LENGTH } from './threads/digest'

const REPLIES: Record<Prompt['kind'], Reply['kind'][]> = { clarify: ['answer', 'skip'], brief: ['approve', 'feedback'] }

export interface RunParts {
  db: Database
  host: Pick<Host, 'now' | 'newId'>
  log: EventLog
  runner: Runner
  preferences: Preferences
  services: ServiceFinder
}

type RunCall = 'run' | 'resume' | 'cancel' | 'steer' | 'writeNow'

export function runHandlers({ db, host, log, runner, preferences, services: finder }: RunParts): Handlers<RunCall> {
  /** Needs no lock: the run's owner, in whichever process, finds it in the event log. */
  const tell = (runId: string, event: KeyedEvent): undefined => {
    log.commit(runId, [event], () => {
      if (runOf(db, runId).status !== 'running')
        throw new UserError('This research is not running. Resume it, or ask a further question.')
    })
  }

  return {
    async run({ question, skipClarifying, depth, reach, ...request }) {
      const earlier = request.threadId === null ? [] : runsOf(db, request.threadId)
      const folder = request.folder === null ? null : resolve(request.folder)
      const added = [...new Set(request.files.map((path) => resolve(path)))]
      const { inherited, files } = filesOfNextRun(db, earlier, added)
      await refuseWithoutSources({ folder, files, inherited, reach })
      const services = await finder.forRun(reach, false)
      const { GRAPHS } = await import('../graphs/graphs')

      const { limits, acceptScore, ...settings } = preferences.current()
      const cap = request.cap ?? settings.cap
      refuseUnpricedCap(cap, services.models)

      const threadId = request.threadId ?? host.newId()
      const runId = host.newId()
      const input = {
        question,
        folder,
        picked:
          (folder !== null && request.picked && [...new Set(request.picked.map((path) => resolve(path)))]) || null,
        files,
        skipClarifying,
        depth,
        reach,
        acceptScore,
        limits: limits[depth],
        date: localDateOf(host.now()),
      }
      runner.recoverOrphans()
      runner.launch(runId, services, () => {
        const started: KeyedEvent = {
          key: 'started',
          event: { type: 'started', question, folder, files: added, depth, reach, acceptScore },
        }
        log.commit(runId, [started, statusEvent('running')], () => {
          if (request.threadId === null)
            insertThread(db, threadId, shorten(question, TITLE_LENGTH), host.now().toISOString())
          else refuseWhileBusy(runsOf(db, threadId))
          insertRun(db, {
            id: runId,
            threadId,
            input,
            cap,
            graph: 'research',
            graphVersion: GRAPHS.research.version,
          })
          saveRunSources(db, runId, inherited)
        })
        return runOf(db, runId)
      })
      return { threadId, runId }
    },

    async resume({ runId, answer, ...request }) {
      const stored = runOf(db, runId)
      const terms = { cap: request.cap ?? stored.cap, quotesOnly: request.quotesOnly || stored.quotesOnly }
      const services = await finder.forRun(stored.input.reach, terms.quotesOnly)
      const { GRAPHS } = await import('../graphs/graphs')
      refuseUnpricedCap(terms.cap, services.models)
      runner.recoverOrphans()
      runner.launch(runId, services, () => {
        const run = runOf(db, runId)
        if (isFinished(run.status)) throw new UserError('This research has already finished.')
        if (run.graphVersion !== GRAPHS[run.graph].version) {
          throw new UserError('This research was started by another version of Footnote. Ask the question again.')
        }
        const replies = replyEvents(openPromptOf(log.viewOf(runId)), answer)
        log.commit(runId, [...replies, statusEvent('running')], () => setRunTerms(db, runId, terms))
        return { ...run, ...terms }
      })
    },

    steer: ({ runId, text }) => tell(runId, { key: null, event: { type: 'steered', text } }),

    writeNow: ({ runId }) => tell(runId, { key: 'hurried', event: { type: 'hurried' } }),

    async cancel({ runId }) {
      runOf(db, runId)
      if (await runner.stop(runId, 'cancelled')) return
      const lock = runner.claim(runId)
      try {
        if (['running', 'waiting'].includes(runOf(db, runId).status)) log.commit(runId, [statusEvent('cancelled')])
      } finally {
        lock.release()
      }
    },
  }
}

export function runOf(db: Database, runId: string): Run {
  const run = findRun(db, runId)
  if (run) return run
  throw new UserError('This research no longer exists. It may have been deleted.')
}

export function runsOf(db: Database, threadId: string): Run[] {
  const runs = runsOfThread(db, threadId)
  if (runs.length > 0) return runs
  throw new UserError(`There is no thread ${threadId}. It may have been deleted.`)
}

function refuseWhileBusy(runs: Run[]): void {
  if (runs.some(({ status }) => status === 'running' || status === 'waiting')) {
    throw new UserError('This thread is still working on a question. Finish or stop that one first.')
  }
}

function replyEvents(prompt: Prompt | null, answer: Input<'resume'>['answer']): KeyedEvent[] {
  if (answer === null) {
    if (prompt === null) return []
    throw new UserError(
      prompt.kind === 'brief' ? 'The brief is waiting for your approval.' : 'A question is waiting for your answer.',
    )
  }
  if (prompt?.id !== answer.promptId)
    throw new UserError('This has been answered already, or the research has moved on.')
  if (!REPLIES[prompt.kind].includes(answer.reply.kind)) throw new UserError('That reply does not fit what was asked.')
  return [{ key: `reply ${prompt.id}`, event: { type: 'reply', ...answer } }]
}

function localDateOf(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}
