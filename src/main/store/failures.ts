import { codeOf, messageOf, UserError } from '@shared/errors'

export const FULL =
  'The disk is full. Free some space, or delete a thread or remove a folder, then try again: everything up to now is saved.'
export const DAMAGED = 'Footnote’s database is damaged, and has been left as it is.'

/** SQLite's or the system's, also where it has been explained already. */
function storageCodeOf(error: unknown): string {
  return codeOf(error instanceof UserError ? error.cause : error) ?? ''
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(storageCodeOf(error))
}

/** SQLite reports a full disk in its own way where it cannot grow the index of its write-ahead log. */
export function isFull(error: unknown): boolean {
  return /^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)$/.test(storageCodeOf(error))
}

export function isUnwritable(error: unknown): boolean {
  return isFull(error) || /^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(storageCodeOf(error))
}

/** For damage that a check has found, where no query has failed. */
export function damageError(finding: string): Error {
  return Object.assign(new Error(finding), { code: 'SQLITE_CORRUPT' })
}

/** What to tell the user if `error` is a failure of our own storage, or null if it is not. */
export function explainStorageFailure(error: unknown): string | null {
  if (error instanceof UserError) return null
  if (isFull(error)) return FULL
  if (isDamage(error)) return `${DAMAGED} Restore a backup: “footnote doctor” names the latest automatic copy.`
  if (!isUnwritable(error)) return null
  return `The data folder cannot be written (${messageOf(error)}). Check that its disk has space and is writable, or set FOOTNOTE_HOME to another folder.`
}

export function throwExplained(error: unknown): never {
  const message = explainStorageFailure(error)
  throw message === null ? error : new UserError(message, { cause: error })
}
