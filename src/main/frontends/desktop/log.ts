import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { codeOf } from '@shared/errors'

const LARGEST_BYTES = 512 * 1024

/**
 * What happened, for a bug report. It is given ids, statuses and places in the code, and never a message: those can
 * quote a source, a question or a key. When it is full it replaces the one earlier file.
 */
export class Log {
  constructor(
    readonly path: string,
    private readonly largestBytes: number = LARGEST_BYTES,
  ) {}

  note(line: string): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true })
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0
      const entry = `${new Date().toISOString()} ${line}\n`
      if (size > 0 && size + Buffer.byteLength(entry) > this.largestBytes) renameSync(this.path, `${this.path}.1`)
      appendFileSync(this.path, entry, { mode: 0o600 })
    } catch {
      // A full disk is reported by whatever else needs it.
    }
  }

  failure(where: string, error: unknown): void {
    if (!(error instanceof Error)) return this.note(`${where} failed`)
    const kind = [error.name, codeOf(error)].filter(Boolean).join(' ')
    this.note([`${where} failed: ${kind}`, ...framesOf(error)].join('\n'))
  }
}

/** A stack begins with the message, some of whose lines could pass for frames. */
function framesOf({ stack = '', message }: Error): string[] {
  const start = stack.indexOf(message)
  const lines = start === -1 ? [] : stack.slice(start + message.length).split('\n')
  return lines.filter((line) => /^ {4}at .+:\d+:\d+\)?$/.test(line))
}
