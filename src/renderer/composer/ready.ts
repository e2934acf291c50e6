import { focusComposer } from './focus'
import type { Intent } from './intents'
import { changeUnsent, unsentOf } from './unsent-store'

/** Sets the composer to `intent` and goes there. A `question` is put before whatever is typed, which is never lost. */
export function readyComposer(threadId: string | null, intent: Intent, question: string = ''): void {
  const { text } = unsentOf(threadId)
  changeUnsent(threadId, { intent, text: text.includes(question) ? text : `${question}\n${text}`.trim() })
  focusComposer()
}
