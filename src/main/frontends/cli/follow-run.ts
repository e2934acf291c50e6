import type { CapChange } from '@shared/runs/cap'
import { foldRun } from '@shared/runs/fold'
import type { Prompt, Reply } from '@shared/runs/prompts'
import { openPromptOf, type RunView } from '@shared/runs/view'
import type { Workspace } from '../../workspace/types'
import { askUser, canAskUser } from './terminal/ask-user'
import { showSteps } from './terminal/live-steps'

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']
const ECHO_MS = 5_000

export interface FollowOptions extends CapOptions {
  yes?: boolean
  quotesOnly?: boolean
  shareDocuments?: boolean
  /** What to show while it works: its steps by default, and with `all` also the text as it arrives. */
  showing?: 'all' | 'nothing'
}

/**
 * Takes a run as far as it can go: to its end, to a stop, or to a prompt that nobody is there to answer.
 * `known` is the run as last seen, whose steps are not shown again.
 */
export function followRun(
  workspace: Workspace,
  runId: string,
  known: RunView,
  options: FollowOptions,
): Promise<RunView> {
  return stoppable((signal) => followUntil(workspace, runId, known, options, signal))
}

/** Gives `work` a signal that aborts when the user stops the command. */
export async function stoppable<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopping = new AbortController()
  const stop = (): void => stopping.abort()
  // Ctrl-C then ends the following, not the process, so that the workspace can close.
  for (const name of STOP_SIGNALS) process.on(name, stop)
  try {
    return await work(stopping.signal)
  } finally {
    // One Ctrl-C arrives from the terminal, from the launcher and from npm, so the handler outlasts the first.
    setTimeout(() => STOP_SIGNALS.forEach((name) => process.off(name, stop)), ECHO_MS).unref()
  }
}

export async function followUntil(
  workspace: Workspace,
  runId: string,
  known: RunView,
  options: FollowOptions,
  signal: AbortSignal,
): Promise<RunView> {
  let view = known
  for (;;) {
    view = await watchUntilPaused(workspace, runId, view, options, signal)
    // Only a signal leaves it running, and closing the workspace is about to interrupt it.
    if (view.status === 'running') return { ...view, status: 'interrupted' }
    const prompt = openPromptOf(view)
    const reply = prompt && !signal.aborted ? await replyTo(prompt, options, signal) : null
    if (!prompt || !reply) return view
    await workspace.call('resume', {
      runId,
      answer: { promptId: prompt.id, reply },
      quotesOnly: options.quotesOnly ?? false,
      cap: capOf(options),
    })
  }
}

async function watchUntilPaused(
  workspace: Workspace,
  runId: string,
  known: RunView,
  { showing }: FollowOptions,
  signal: AbortSignal,
): Promise<RunView> {
  const paused = Promise.withResolvers<void>()
  const steps = showing === 'nothing' ? null : showSteps(known, showing === 'all')
  let view = known
  const check = (): void => {
    if (view.status !== 'running' || signal.aborted) paused.resolve()
  }
  const stop = workspace.stream(runId, known.seq, (messages) => {
    view = messages.reduce(foldRun, view)
    steps?.update(view)
    check()
  })
  signal.addEventListener('abort', check)
  check()
  await paused.promise
  signal.removeEventListener('abort', check)
  stop()
  steps?.close()
  return view
}

async function replyTo(prompt: Prompt, options: FollowOptions, signal: AbortSignal): Promise<Reply | null> {
  const shareDocuments = prompt.kind === 'brief' && prompt.offersSharing && options.shareDocuments === true
  // No flag approves a tool call beforehand: the user has to have seen it.
  if (!options.yes || prompt.kind === 'tool') return canAskUser() ? askUser(prompt, shareDocuments, signal) : null
  if (prompt.kind === 'columns') return { kind: 'fill', columns: prompt.columns }
  return prompt.kind === 'clarify' ? { kind: 'skip' } : { kind: 'approve', brief: prompt.brief, shareDocuments }
}

/** `none` is Infinity, since the parser of options takes null for no value. */
interface CapOptions {
  maxCost?: number
  maxTokens?: number
}

export function capOf({ maxCost, maxTokens }: CapOptions): CapChange | undefined {
  if (maxCost === undefined && maxTokens === undefined) return undefined
  return { costUsd: maxCost === Infinity ? null : maxCost, tokens: maxTokens === Infinity ? null : maxTokens }
}
