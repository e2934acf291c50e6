import { HEAD_BYTES, identifyFormat } from '../identify'
import { readDocument, withFile } from '../read-document'
import { failure, type ReaderInput } from '../reader'
import type { ParseRequest } from '../types'
import { citedTextOf } from './cited-text'
import type { CitedOutcome } from './types'

const MOST_CHARACTERS = 2_000_000

export function readCitedAt(request: ParseRequest, onProgress?: () => void): Promise<CitedOutcome> {
  return withFile(request, (input) => readCited({ ...input, onProgress }))
}

export async function readCited(input: ReaderInput): Promise<CitedOutcome> {
  const identity = identifyFormat(input.name, input.bytes.subarray(0, HEAD_BYTES), input.bytes.length)
  // What is copied from an assistant is Markdown more often than not.
  const name = identity.ok && identity.format.id === 'text' ? `${input.name}.md` : input.name
  const outcome = await readDocument({ ...input, name, isManuscript: true })
  if (!outcome.ok) return outcome
  const { document } = outcome
  if (document.text.length > MOST_CHARACTERS)
    return failure('too-large', 'It has over two million characters. Audit it a part at a time.')
  return { ok: true, ...citedTextOf(document), warning: document.warning, isPartial: document.isPartial }
}
