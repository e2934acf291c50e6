import { type ExitStatus, UsageError } from '../exit'
import { runAndPrint, type RunOptions } from '../start-run'

export function run(question: string, options: RunOptions & { revise?: boolean }): Promise<ExitStatus> {
  if (options.revise && options.thread === undefined) throw new UsageError('Say whose report to revise, with --thread.')
  const builds = options.thread === undefined ? undefined : options.revise ? 'revise' : 'further'
  return runAndPrint(question, { kind: 'research', builds }, options)
}
