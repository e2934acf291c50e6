/** A failure whose message is written for the user: it names the cause and the way out. */
export class UserError extends Error {
  override readonly name: string = 'UserError'
}

/** Footnote's own database is damaged. */
export class DamagedError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` that Node and SQLite put on their errors, such as `ENOENT`. */
export function codeOf(error: unknown): string | null {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : null
}
