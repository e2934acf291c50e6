import { jsonrepair } from 'jsonrepair'
import type { z } from 'zod'
import { fromData } from '@shared/format/escaping'

/** Its tag starts a line or runs into a word. Any other is only being spoken of, as in a report on such models. */
const REASONING = /(?:^[ \t]*|(?<![`"“])(?=<\w+>[\p{L}\n]))<(think|thinking)>[\s\S]*?(?:<\/\1>|(?![\s\S]))/gimu
/** Some templates put the opening tag in the prompt, so that a reply has only the closing one. */
const UNOPENED_REASONING = /^(?:(?!<think)[\s\S])*?<\/think(?:ing)?>(?!`| tag| token)/i

/** Some servers leave the model's reasoning in its reply. */
export function withoutReasoning(text: string): string {
  return text.replace(REASONING, '').replace(UNOPENED_REASONING, '').trim()
}

export function hasUnopenedReasoning(text: string): boolean {
  return UNOPENED_REASONING.test(text)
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
    return JSON.parse(jsonrepair(text), (_, value: unknown) => (typeof value === 'string' ? fromData(value) : value))
  } catch {
    return null
  }
}
