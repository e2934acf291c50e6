import type { Depth } from '@shared/depth'
import { questionSchema } from '@shared/prompts'
import { EMPTY_RUN } from '@shared/run-view'
import { parseArgument } from '../arguments'
import { capOf } from '../cap'
import type { ExitStatus } from '../exit'
import { type FollowOptions, followRun } from '../follow-run'
import type { JsonOption } from '../output'
import { exitStatusOf, printResult } from '../print-result'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption, FollowOptions {
  folder?: string
  file?: string[]
  depth: Depth
  web: boolean
  scholarly?: boolean
}

export function run(typedQuestion: string, options: Options): Promise<ExitStatus> {
  const question = parseArgument(questionSchema, typedQuestion)
  const { folder = null, file: files = [], depth, web, scholarly = false } = options
  return withWorkspace(async (workspace) => {
    const ids = await workspace.call('run', {
      threadId: null,
      question,
      folder,
      files,
      skipClarifying: options.yes ?? false,
      depth,
      reach: { documents: folder !== null || files.length > 0, web, scholarly },
      cap: capOf(options),
    })
    const view = await followRun(workspace, ids.runId, EMPTY_RUN, options)
    await printResult(workspace, ids, view, options)
    return exitStatusOf(view)
  })
}
