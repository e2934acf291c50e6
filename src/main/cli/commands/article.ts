import { taskSchema, type TaskOf } from '@shared/runs/tasks'
import { findThread } from '../../frontends/cli/find-thread'
import { runAndPrint, type RunOptions } from '../../frontends/cli/start-run'
import { withWorkspace } from '../../frontends/cli/with-workspace'
import { parseArgument } from '../arguments'
import { UsageError, type ExitStatus } from '../exit'

type Options = RunOptions & Pick<TaskOf<'article'>, 'audience' | 'tone' | 'length'>

export async function run(topic: string | undefined, options: Options): Promise<ExitStatus> {
  const { thread, audience, tone, length } = options
  const task = parseArgument(taskSchema, { kind: 'article', audience, tone, length, fromReport: thread !== undefined })
  if (topic !== undefined) return runAndPrint(topic, task, options)
  if (thread === undefined) throw new UsageError('Give a topic, or --thread to write from that thread’s report.')
  const subject = await withWorkspace(async (workspace) => {
    const { title, reportRunId } = await findThread(workspace, thread)
    return (reportRunId && workspace.viewOf(reportRunId).report?.title) || title
  })
  return runAndPrint(subject, task, options)
}
