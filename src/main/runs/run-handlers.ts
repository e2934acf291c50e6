import { resolve, sep } from 'node:path'
import { UserError } from '@shared/errors'
import type { Handlers, Input } from '@shared/ipc'
import type { Prompt, Reply } from '@shared/prompts'
import { isFinished, openPromptOf } from '@shared/run-view'
import { shorten } from '@shared/words'
import { RESEARCH_GRAPH } from '../graphs/research/graph'
import type { Host } from '../host'
import { inspectPath, problemWithFolder } from '../library/inspect-path'
import type { ChatModel } from '../models/chat'
import type { Database } from '../store/database'
import type { KeyedEvent } from '../store/events'
import { findRun, insertRun, markQuotesOnly, type Run, runsOfThread } from '../store/runs'
import { saveRunSources, type Source, sourcesOfRun } from '../store/sources'
import { insertThread } from '../store/threads'
import type { EventLog } from './event-log'
import { type Runner, statusEvent } from './runner'

const TITLE_LENGTH = 80
const REPLIES: Record<Prompt['kind'], Reply['kind'][]> = { clarify: ['answer', 'skip'], brief: ['approve', 'feedback'] }

export interface RunParts {
  db: Database
  host: Pick<Host, 'now' | 'newId'>
  log: EventLog
  runner: Runner
  /** Asked at each start and resume, so that a change of settings needs no restart. */
  currentModel(): Promise<ChatModel | null>
}

export function runHandlers({ db, host, log, runner, currentModel }: RunParts): Handlers<'run' | 'resume' | 'cancel'> {
  return {
    async run({ question, skipClarifying, ...request }) {
      const earlier = request.threadId === null ? [] : runsOf(db, request.threadId)
      const folder = request.folder === null ? null : resolve(request.folder)
      const added = [...new Set(request.files.map((path) => resolve(path)))]
      const { inherited, files } = filesOfNextRun(db, earlier, added)
      if (inherited.length === 0) await refuseWithoutSources(folder, files)
      const model = await currentModel()

      const threadId = request.threadId ?? host.newId()
      const runId = host.newId()
      const input = { question, folder, files, skipClarifying, date: localDateOf(host.now()) }
      runner.recoverOrphans()
      runner.launch(runId, model, () => {
        const started: KeyedEvent = { key: 'started', event: { type: 'started', question, folder, files: added } }
        log.commit(runId, [started, statusEvent('running')], () => {
          if (request.threadId === null)
            insertThread(db, threadId, shorten(question, TITLE_LENGTH), host.now().toISOString())
          else refuseWhileBusy(runsOf(db, threadId))
          insertRun(db, {
            id: runId,
            threadId,
            input,
            graph: RESEARCH_GRAPH.name,
            graphVersion: RESEARCH_GRAPH.version,
          })
          saveRunSources(db, runId, 'dropped', inherited)
        })
        return runOf(db, runId)
      })
      return { threadId, runId }
    },

    async resume({ runId, answer, quotesOnly }) {
      const model = quotesOnly || runOf(db, runId).quotesOnly ? null : await currentModel()
      runner.recoverOrphans()
      runner.launch(runId, model, () => {
        const run = runOf(db, runId)
        if (isFinished(run.status)) throw new UserError('This research has already finished.')
        if (run.graphVersion !== RESEARCH_GRAPH.version) {
          throw new UserError('This research was started by another version of Footnote. Ask the question again.')
        }
        const replies = replyEvents(openPromptOf(log.viewOf(runId)), answer)
        log.commit(runId, [...replies, statusEvent('running')], () => void (quotesOnly && markQuotesOnly(db, runId)))
        return run
      })
    },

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

/** The thread's dropped files keep their snapshots, unless they are dropped again or were never read. */
function filesOfNextRun(db: Database, earlier: Run[], added: string[]): { inherited: Source[]; files: string[] } {
  const previous = earlier.at(-1)
  if (!previous) return { inherited: [], files: added }
  const isUnder = ({ source }: Source, path: string): boolean => source === path || source.startsWith(path + sep)
  const saved = sourcesOfRun(db, previous.id, 'dropped')
  const unread = previous.input.files.filter((path) => !saved.some((source) => isUnder(source, path)))
  return {
    inherited: saved.filter((source) => !added.some((path) => isUnder(source, path))),
    files: [...new Set([...unread, ...added])],
  }
}

/** One usable source is enough to start: the report accounts for the others. */
async function refuseWithoutSources(folder: string | null, files: string[]): Promise<void> {
  const checked = await Promise.all(files.map(inspectPath))
  if (folder !== null) checked.unshift({ path: folder, kind: 'folder', problem: await problemWithFolder(folder) })
  if (checked.some(({ problem }) => problem === null)) return
  if (checked.length === 0) throw new UserError('There are no documents to research. Choose a folder, or add files.')
  throw new UserError(checked.map(({ path, problem }) => `${path} cannot be used. ${problem}`).join('\n'))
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
