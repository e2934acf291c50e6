import { questionSchema } from '@shared/prompts'
import { EMPTY_RUN } from '@shared/run-view'
import { parseArgument } from '../arguments'
import type { ExitStatus } from '../exit'
import { followRun } from '../follow-run'
import type { JsonOption } from '../output'
import { exitStatusOf, printResult } from '../print-result'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption {
  folder?: string
  file?: string[]
  yes?: boolean
}

export function run(typedQuestion: string, options: Options): Promise<ExitStatus> {
  const question = parseArgument(questionSchema, typedQuestion)
  return withWorkspace(async (workspace) => {
    const ids = await workspace.call('run', {
      threadId: null,
      question,
      folder: options.folder ?? null,
      files: options.file ?? [],
      skipClarifying: options.yes ?? false,
    })
    const view = await followRun(workspace, ids.runId, EMPTY_RUN, options)
    await printResult(workspace, ids, view, options)
    return exitStatusOf(view)
  })
}
