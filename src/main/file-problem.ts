import { codeOf, messageOf } from '@shared/errors'

const PROBLEMS: Record<string, string> = {
  ENOENT: 'There is no such file or folder. Check the path.',
  ENOTDIR: 'Part of that path is a file, not a folder. Check the path.',
  EISDIR: 'That is a folder. Name a file.',
  EACCES: 'Permission was denied. Change its permissions, or choose another path.',
  // Also what Windows says of a file that is open in Word.
  EPERM: 'Permission was denied. Close it in any other program, change its permissions, or choose another path.',
  EBUSY: 'Another program has it open. Close it there, or choose another path.',
  EROFS: 'That disk is read-only. Choose another path.',
  ENOSPC: 'The disk is full. Free some space, or choose another disk.',
  SQLITE_FULL: 'The disk is full. Free some space, or choose another disk.',
  ENAMETOOLONG: 'The name is too long. Choose a shorter one.',
}

export function describeFileProblem(error: unknown): string {
  return PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)
}
