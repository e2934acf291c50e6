import type { Draft, Sentence } from '@shared/report/schema'
import { isDoubted } from '../../claims/check'
import { asWritten, unpublish } from '../../claims/draft/manuscript'
import type { Excerpt } from '../../text/evidence'

/** A draft for a model to read, citing `excerpts` by their aliases, with its doubted sentences marked. */
export function describeDraft(draft: Draft, excerpts: Excerpt[]): string {
  return `# ${draft.title}\n\n${asWritten(unpublish(draft, excerpts).blocks, doubtOn)}`
}

function doubtOn(sentence: Sentence): string {
  return isDoubted(sentence) ? ` {${[sentence.verdict, sentence.reason].filter(Boolean).join(': ')}}` : ''
}
