import { runAndPrint, type RunOptions } from '../../frontends/cli/start-run'
import type { ExitStatus } from '../exit'

/** It never waits, so it has only the tools that may run unasked. */
export function run(question: string, options: RunOptions): Promise<ExitStatus> {
  return runAndPrint(
    question,
    { kind: 'ask', isAttended: false, shareDocuments: options.shareDocuments ?? false },
    options,
  )
}
