import type { Input } from '@shared/contract/ipc'
import { replySchema, steeringSchema } from '@shared/runs/prompts'
import { isFinished, openPromptOf, type RunView } from '@shared/runs/view'
import { capOf, followRun, type FollowOptions } from '../follow-run'
import { parseArgument } from '../inputs'
import { findLatestRun } from '../lookup'
import { tell, UsageError, type ExitStatus, type JsonOption } from '../output'
import { endWithResult } from '../print-result'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption, FollowOptions {
  answer?: string
  message?: string
}

export function run(thread: string, options: Options): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const ids = await findLatestRun(workspace, thread)
    const { runId } = ids
    const before = workspace.viewOf(runId)
    const cap = capOf(options)
    const message = options.message === undefined ? undefined : messageFor(before, options.message)
    if (!isFinished(before.status)) {
      const answer = options.answer === undefined ? null : answerFor(before, options.answer)
      // Without an answer, a waiting run gets its reply as any later prompt would.
      if (answer !== null || before.status !== 'waiting') {
        await workspace.call('resume', { runId, answer, message, quotesOnly: options.quotesOnly ?? false, cap })
      }
    } else if (options.answer !== undefined) {
      tell('The run has finished, so your answer was not used.')
    }
    const view = await followRun(workspace, runId, before, options)
    const status = await endWithResult(workspace, ids, view, options)
    if (cap && view.status === 'waiting' && view.seq === before.seq) {
      tell('The cap has not changed, since the run did not go on. Give it again with your answer.')
    }
    return status
  })
}

function messageFor({ status }: RunView, text: string): string {
  if (status === 'waiting') throw new UsageError('This thread is waiting for an answer. Give your words with --answer.')
  if (isFinished(status))
    throw new UsageError('This run has finished. Follow it up with ask or research, and --thread.')
  return parseArgument(steeringSchema, text)
}

function answerFor(view: RunView, text: string): Input<'resume'>['answer'] {
  const prompt = openPromptOf(view)
  if (!prompt)
    throw new UsageError(
      'This thread is not waiting for an answer. Resume it without --answer, or tell it something with --message.',
    )
  if (prompt.kind === 'tool') {
    if (text === 'allow' || text === 'deny') return { promptId: prompt.id, reply: { kind: text } }
    throw new UsageError('A tool call is waiting. Give --answer allow or --answer deny.')
  }
  const kind = prompt.kind === 'clarify' ? 'answer' : 'feedback'
  const brief = prompt.kind === 'brief' ? prompt.brief : undefined
  return { promptId: prompt.id, reply: parseArgument(replySchema, { kind, text, brief }) }
}
