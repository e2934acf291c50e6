import { basename } from 'node:path'
import { text } from 'node:stream/consumers'
import { PASTED_NAME } from '@shared/audit/schema'
import { runAndPrint, type RunOptions } from '../../frontends/cli/start-run'
import type { ExitStatus } from '../exit'

export async function run(file: string, options: RunOptions): Promise<ExitStatus> {
  if (file !== '-') return runAndPrint(`Audit of ${basename(file)}`, { kind: 'audit', file }, options)
  const pasted = await text(process.stdin)
  return runAndPrint(`Audit of ${PASTED_NAME.toLowerCase()}`, { kind: 'audit', file: null }, { ...options, pasted })
}
