import { jsonrepair } from 'jsonrepair'
import type { z } from 'zod'

/** Some servers leave the model's reasoning in its reply, and some templates leave out the opening tag. */
export function withoutReasoning(text: string): string {
  return text
    .replace(/<(think|thinking)>[\s\S]*?(?:<\/\1>|$)/gi, '')
    .replace(/^[\s\S]*<\/think(?:ing)?>/i, '')
    .trim()
}

/** Reads the JSON object in a reply, even one that is fenced, introduced or cut off. Null if none fits the schema. */
export function parseJsonReply<Value>(text: string, schema: z.ZodType<Value>): Value | null {
  const start = text.indexOf('{')
  if (start === -1) return null
  for (const candidate of [text.slice(start, text.lastIndexOf('}') + 1), text.slice(start)]) {
    const parsed = schema.safeParse(repair(candidate))
    if (parsed.success) return parsed.data
  }
  return null
}

function repair(text: string): unknown {
  try {
    return JSON.parse(jsonrepair(text))
  } catch {
    return null
  }
}
