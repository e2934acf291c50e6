import type { CallName } from '@shared/ipc'

/** Asked before the rest of the page's code runs, so that the main process opens the workspace meanwhile. */
export const firstThreads: Promise<unknown> = window.footnote.call('listFirstThreads' satisfies CallName, undefined)
