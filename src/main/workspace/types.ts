import type { Input, Output, workspaceCalls } from '@shared/contract/ipc'
import type { ThreadSummary } from '@shared/contract/threads'
import type { RunMessage } from '@shared/runs/events'
import type { RunView } from '@shared/runs/view'
import type { FolderIndex, IndexProgress } from '../library/indexing/index-folder'
import type { Selection } from '../library/selection'
import type { HostedRuns } from '../runs/hosted'
import type { RestrictedSession, Restriction } from '../runs/restricted/session'

export type WorkspaceCall = keyof typeof workspaceCalls

export type { FolderIndex, IndexProgress, Restriction, Selection }

/** All of Footnote but its user interface. The window and the command line are both clients of this. */
export interface Workspace {
  /** Checks the input against the contract. Rejects with a `UserError` for anything that the user can fix. */
  call<Name extends WorkspaceCall>(this: void, name: Name, input: Input<Name>): Promise<Output<Name>>
  /** Delivers the events after `afterSeq` before it returns, then follows until the returned function is called. */
  stream(runId: string, afterSeq: number, listener: (messages: RunMessage[]) => void): () => void
  /** The run as it stands now. */
  viewOf(this: void, runId: string): RunView
  /** For a caller that runs the graphs on a checkpointer of its own. */
  hosted(): Promise<HostedRuns>
  /** For another program, which may use only some of the library. */
  restrict(restriction: Restriction): Promise<RestrictedSession>
  /** The listener is given the thread where what changed is the status of one of this process's runs. */
  onThreadsChanged(listener: (moved?: ThreadSummary) => void): () => void
  /** From now on the library's folders are watched, and indexed in the background. */
  watchLibrary(listener: () => void): void
  indexFolder(
    wanted: string | Selection,
    onProgress: (progress: IndexProgress) => void,
    isEmbedded?: boolean,
  ): Promise<FolderIndex>
  /** What to tell the user once the database is known to be damaged. It is then only read. */
  damage(): string | null
  /** Throws if another process has the data folder open. */
  requireAlone(): void
  /** The places in the data folder that hold earlier work, such as a restore sets aside. Erasing skips them. */
  setAside(): Promise<string[]>
  /** Finishes an erasure that was cut short. A workspace that watches its library does so by itself. */
  finishErasing(): Promise<void>
  /** Leaves this process's runs `interrupted`, and ends its helpers. */
  close(): Promise<void>
}
