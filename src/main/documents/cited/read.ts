import type { Format } from '../formats'
import { readDraft, withFile } from '../read-document'
import { failure, type Reader, type ReaderInput } from '../reader'
import type { ParseRequest } from '../types'
import { citedTextOf } from './cited-text'
import type { CitedOutcome } from './types'

const MOST_CHARACTERS = 2_000_000

/** Readers that keep links and notes. Any other format gives only the citations that can be seen in its text. */
const READERS: Partial<Record<string, Format['load']>> = {
  markdown: () => import('./formats/markdown'),
  text: () => import('./formats/markdown'),
  html: () => import('./formats/html'),
  zip: () => import('./formats/docx'),
  pdf: () => import('./formats/pdf'),
}

export function readCitedAt(request: ParseRequest, onProgress?: () => void): Promise<CitedOutcome> {
  return withFile(request, (input) => readCited({ ...input, onProgress }))
}

export async function readCited(input: ReaderInput): Promise<CitedOutcome> {
  const draft = await readDraft(input, (format): Promise<{ read: Reader }> => READERS[format.id]?.() ?? format.load())
  if (!draft.ok) return draft
  if (draft.blocks.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS)
    return failure('too-large', 'It has over two million characters. Audit it a part at a time.')
  return { ok: true, ...citedTextOf(draft.blocks), warning: draft.warning ?? null, isPartial: draft.isPartial }
}
