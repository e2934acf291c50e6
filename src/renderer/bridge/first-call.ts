import type { CallName } from '@shared/contract/ipc'

// The first use of each storage waits for the main process, which the call below keeps busy for a tenth of a second.
for (const storage of [localStorage, sessionStorage]) storage.key(0)

// Any call makes the main process open the workspace, which it then does while the rest of the page's code runs.
void window.footnote.call('getOwnCommand' satisfies CallName, undefined)
