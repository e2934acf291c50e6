import type { Draft, Sentence } from '@shared/report'
import type { Excerpt } from '../../evidence/evidence'
import { asWritten, unpublish } from '../../evidence/manuscript'
import { isDoubted } from '../claims/check'

/** A draft for a model to read, citing `excerpts` by their aliases, with its doubted sentences marked. */
export function describeDraft(draft: Draft, excerpts: Excerpt[]): string {
  return `# ${draft.title}\n\n${asWritten(unpublish(draft, excerpts).blocks, doubtOn)}`
}

function doubtOn(sentence: Sentence): string {
  return isDoubted(sentence) ? ` {${[sentence.verdict, sentence.reason].filter(Boolean).join(': ')}}` : ''
}
