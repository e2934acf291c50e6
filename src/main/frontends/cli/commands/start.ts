import { UsageError, type ExitStatus } from '../../../cli/exit'
import { runAndPrint, type RunOptions } from '../start-run'

export function run(
  question: string,
  options: RunOptions & { revise?: boolean; fromTable?: boolean },
): Promise<ExitStatus> {
  if (options.revise && options.thread === undefined) throw new UsageError('Say whose report to revise, with --thread.')
  if (options.fromTable && options.thread === undefined) throw new UsageError('Say whose table to use, with --thread.')
  if (options.fromTable) return runAndPrint(question, { kind: 'research', builds: 'table' }, options)
  const builds = options.thread === undefined ? undefined : options.revise ? 'revise' : 'further'
  return runAndPrint(question, { kind: 'research', builds }, options)
}
