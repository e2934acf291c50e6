import { z } from 'zod'
import { id, none, ofRun } from '../contract/parts'
import { threadHitSchema, threadSchema, threadSummarySchema } from '../contract/threads'
import { runOutlineSchema } from '../run-outline'

const ofThread = z.object({ threadId: id })

/** Whatever changes the list is followed by a `threads-changed` push. */
export const threadCalls = {
  /** Latest first. */
  listThreads: { input: none, output: z.array(threadSummarySchema) },
  /** The top of the sidebar, pinned ones first, which the window can show before it has the rest. */
  listFirstThreads: { input: none, output: z.array(threadSummarySchema) },
  getThread: { input: ofThread, output: threadSchema },
  /** Null for a run that has not finished, which is replayed whole. */
  getRunOutline: { input: ofRun, output: runOutlineSchema.nullable() },
  /** Over titles, questions and reports, best first. Each word may be the start of a longer one. */
  searchThreads: { input: z.object({ query: z.string().max(500) }), output: z.array(threadHitSchema) },

  renameThread: {
    input: ofThread.extend({
      title: z.string().trim().min(1, 'A title cannot be empty.').max(200, 'Keep the title under 200 characters.'),
    }),
    output: none,
  },
  pinThread: { input: ofThread.extend({ isPinned: z.boolean() }), output: none },

  /** Erases it at once. */
  deleteThread: { input: ofThread, output: none },
  /** Stops it and hides it. It is erased once `UNDO_MS` have passed, or when the workspace closes. */
  trashThread: { input: ofThread, output: none },
  restoreThread: { input: ofThread, output: none },
  /** Erases every hidden thread, such as one that a crash left behind. */
  emptyTrash: { input: none, output: none },
} as const
