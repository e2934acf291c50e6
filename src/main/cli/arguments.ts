import type { z } from 'zod'
import { UsageError } from './exit'

/** Checks what the user typed against one of the contract's schemas, whose messages are written for them. */
export function parseArgument<Value>(schema: z.ZodType<Value>, typed: unknown): Value {
  const parsed = schema.safeParse(typed)
  if (!parsed.success) throw new UsageError(parsed.error.issues.map((issue) => issue.message).join(' '))
  return parsed.data
}
