import { messageOf } from '@shared/errors'
import { MAY_BE_ONLINE, screenPlaceholder } from '../../documents/bytes/identify'
import type { Reading } from '../../store/runs/sources'

const OUTSIDE = 'This is a link to something outside the folder. Add the original to use it.'

/** The root of a drive or of a network share holds the files that its user deleted, in a folder that may not be hidden. */
const OF_A_PROGRAM =
  /^(?:node_modules|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN|RECYCLER|[#@]recycle|#snapshot|@Recently-Snapshot|@eaDir|System Volume Information|lost\+found)$/i

export const NOT_YET_INDEXED = 'It had not been indexed yet.'
export const NOT_NEEDED = 'It was still to be indexed, and the question does not name it.'
export const FORGOTTEN = 'You told Footnote to forget it.'
export const MISSING_FROM_ZOTERO =
  'Zotero lists this file, but it is not on this computer. Download or locate it in Zotero.'
export const EMPTY_IN_ZOTERO = 'Zotero has no file and no abstract for it.'
export const REMOVED =
  'You removed it from the library. To use it, add it again: in the library, with --folder, or with “footnote forget --undo”.'

/** Matched on the message, since an error that comes through the file server has lost its code. */
const REASONS: [RegExp, string][] = [
  [/^(ENOENT|ENOTDIR|Parent directory does not exist)/, 'It does not exist. Check the path, or choose it again.'],
  [/^(EACCES|EPERM)/, 'Footnote has no permission to read it. Change its permissions, or add a copy.'],
  [/^ELOOP/, 'This link leads back to itself. Remove it, or add the original.'],
  [/^EBUSY/, 'Another program has it locked. Close it there, and ask again.'],
  // What Windows and macOS answer when a cloud drive cannot fetch an online-only file.
  [/^(UNKNOWN|ETIMEDOUT|EDEADLK|Unknown system error -11)/, `The system could not open it. ${MAY_BE_ONLINE}`],
]

/** A zip, or a file in one, cannot be read. The message is for the user. */
export class ZipError extends Error {}

export function skipped(reason: string): Reading {
  return { state: 'skipped', reason, snapshotId: null }
}

export function unreadable(reason: string): Reading {
  return { state: 'unreadable', reason, snapshotId: null }
}

export function isUnread({ reason }: Reading): boolean {
  return reason === NOT_YET_INDEXED || reason === NOT_NEEDED
}

export function readingOfError(error: unknown): Reading {
  return messageOf(error).startsWith('Access denied') ? skipped(OUTSIDE) : unreadable(explainFileError(error))
}

export function explainFileError(error: unknown): string {
  const message = messageOf(error)
  if (error instanceof ZipError) return message
  return REASONS.find(([pattern]) => pattern.test(message))?.[1] ?? `It could not be read (${message}).`
}

/** Why a file or folder of this name is none of the user's documents, or null. */
export function reasonToIgnore(name: string): string | null {
  // iCloud hides the placeholder of a file that its user sees.
  if (name.startsWith('.') && !screenPlaceholder(name)) return 'Hidden files and folders are left out.'
  if (name.startsWith('~$')) return 'This is the lock file of an open Office document.'
  if (OF_A_PROGRAM.test(name)) return 'This belongs to a program.'
  return null
}
