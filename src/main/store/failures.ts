import { codeOf, messageOf, UserError } from '@shared/errors'

const FULL = 'The disk is full. Free some space, then try again: everything up to now is saved.'
const DAMAGED =
  'Footnote’s database is damaged, and has been left as it is. ' +
  'Restore footnote.db in the data folder from a backup, or move it away to start afresh.'

/** What to tell the user if `error` is a failure of our own storage, or null if it is not. */
export function explainStorageFailure(error: unknown): string | null {
  const code = codeOf(error) ?? ''
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)$/.test(code)) return FULL
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return DAMAGED
  if (!/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(code)) return null
  return `The data folder cannot be written (${messageOf(error)}). Check that its disk has space and is writable, or set FOOTNOTE_HOME to another folder.`
}

export function throwExplained(error: unknown): never {
  const message = explainStorageFailure(error)
  throw message === null ? error : new UserError(message, { cause: error })
}
