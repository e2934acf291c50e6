import { UserError } from '@shared/errors'

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT]

/** The command was typed wrongly, so trying it again cannot help. */
export class UsageError extends UserError {}
