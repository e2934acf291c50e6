export const CALL_CHANNEL = 'footnote:call'
export const PUSH_CHANNEL = 'footnote:push'

/** Ends the address of a page that must not reopen what was open, since that kept crashing it. */
export const AFRESH = '#afresh'

/** All that the page can reach, as `window.footnote`. Both sides check what crosses it against `ipc.ts`. */
export interface Bridge<DroppedFile> {
  call(name: string, input: unknown): Promise<unknown>
  /** Returns a function that stops listening. */
  onPush(listener: (push: unknown) => void): () => void
  /** Empty for a file that is not on disk. */
  pathOf(file: DroppedFile): string
}
