import { readDocument } from '../src/main/documents/read-document'
import type { Document, ParseOutcome } from '../src/main/documents/types'

/** Reads in this process; a string is saved as UTF-8. */
export function outcomeOf(
  name: string,
  content: string | Uint8Array,
  password: string | null = null,
): Promise<ParseOutcome> {
  return readDocument({ name, password, bytes: typeof content === 'string' ? Buffer.from(content) : content })
}

export async function documentOf(name: string, content: string | Uint8Array): Promise<Document> {
  const outcome = await outcomeOf(name, content)
  if (!outcome.ok) throw new Error(outcome.reason)
  return outcome.document
}

/** Each block as `kind: text`. */
export async function outlineOf(name: string, content: string | Uint8Array): Promise<string[]> {
  const { blocks, text } = await documentOf(name, content)
  return blocks.map(({ kind, start, end }) => `${kind}: ${text.slice(start, end)}`)
}
