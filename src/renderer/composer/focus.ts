import { changeUnsent, unsentOf, type Intent } from './unsent-store'

export const COMPOSER_ID = 'composer'
export const SEND_ID = 'send'

export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus()
}

export function sendComposer(): void {
  document.getElementById(SEND_ID)?.click()
}

/** A page that has just appeared leaves the focus in a dialog, or with a keyboard that is working through the threads. */
export function offerFocus(): void {
  if (!document.activeElement?.closest('[role=dialog], [data-pane=left] :is(input, li :focus-visible)')) focusComposer()
}

/** Sets the composer to `intent` and goes there. A `question` is put before whatever is typed, which is never lost. */
export function readyComposer(threadId: string | null, intent: Intent, question: string = ''): void {
  const { text } = unsentOf(threadId)
  changeUnsent(threadId, { intent, text: text.includes(question) ? text : `${question}\n${text}`.trim() })
  focusComposer()
}
