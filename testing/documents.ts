import * as fc from 'fast-check'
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

/** Some bytes overwritten, and perhaps the end cut off. */
export function damaged(bytes: Uint8Array): fc.Arbitrary<Uint8Array> {
  const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 5 })
  return fc.tuple(edits, fc.nat(bytes.length * 3)).map(([changes, length]) => {
    const copy = Uint8Array.from(bytes)
    for (const [index, value] of changes) copy[index] = value
    return copy.subarray(0, length)
  })
}
