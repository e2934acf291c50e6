import type { CallName } from '@shared/contract/ipc'

// The first use of each storage waits for the main process, which the call below keeps busy for a tenth of a second.
for (const storage of [localStorage, sessionStorage]) storage.key(0)

/** Asked before the rest of the page's code runs, so that the main process opens the workspace meanwhile. */
export const firstThreads: Promise<unknown> = window.footnote.call('listFirstThreads' satisfies CallName, undefined)
