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
