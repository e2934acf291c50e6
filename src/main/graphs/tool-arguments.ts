import { z } from 'zod'
import { parseJsonReply } from '../models/reply-text'

/** Reads what a model wrote for a tool's input. `advice` tells it what to mend. */
export function parseArguments<Value>(
  text: string,
  schema: z.ZodType<Value>,
): { ok: true; value: Value } | { ok: false; advice: string } {
  const parsed = schema.safeParse(parseJsonReply(text.trim() || '{}', z.looseObject({})))
  if (parsed.success) return { ok: true, value: parsed.data }
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`)
  return { ok: false, advice: `Invalid input (${faults.join('; ')}).` }
}
