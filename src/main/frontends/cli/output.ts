import { codeOf, UserError } from '@shared/errors'
import { describeFileProblem } from '../../platform/files'
import { printable } from './terminal/text'

export interface JsonOption {
  json?: boolean
}

/** Writes to standard output. Rejects with `EPIPE` once nobody is reading. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error) => {
      if (!error) resolve()
      else if (isClosedPipe(error)) reject(error)
      else reject(new UserError(`Could not write to standard output. ${describeFileProblem(error)}`))
    })
  })
}

export function isClosedPipe(error: unknown): boolean {
  return codeOf(error) === 'EPIPE'
}

/** For a command that may have failed or be waiting: a reader that leaves early must not turn its status into 0. */
export function ignoreClosedPipe(error: unknown): void {
  if (!isClosedPipe(error)) throw error
}

/** One line. `JSON.stringify` leaves some characters that a terminal obeys, so these are escaped too. */
export function printJson(value: unknown): Promise<void> {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return print(JSON.stringify(value).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, escape))
}

/** Writes plain text for the user to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

export function wantsJsonLines(options: JsonOption): boolean {
  return options.json === true || !process.stdout.isTTY
}

/** A command that the user can paste, beginning as they began this one. */
export function commandLine(args: string): string {
  return `${process.env.FOOTNOTE_INVOCATION ?? 'footnote'} ${args}`
}

export function tellOfSetAside(folders: string[]): void {
  if (folders.length === 0) return
  tell(['Earlier work that was set aside is never erased, and may still hold it:', ...folders].join('\n  '))
}

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, doubts: 4 } as const
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT]

/** The command was typed wrongly, so trying it again cannot help. */
export class UsageError extends UserError {}
