import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { depthSchema, reachSchema } from '@shared/depth'
import { articleLengthSchema } from '@shared/article/kind'
import { columnTypeSchema } from '@shared/table/columns'
import { intentSchema } from './intents'

/** Its choices are as they were typed. */
const columnDraftSchema = z.object({ question: z.string(), type: columnTypeSchema, choices: z.string() })
export type ColumnDraft = z.infer<typeof columnDraftSchema>

const unsentSchema = z.object({
  text: z.string(),
  folder: z.string().nullable(),
  /** The files of the folder to keep to. Null goes on with the thread's pick, and an empty list lifts it. */
  picked: z.array(z.string()).nullable().default(null),
  files: z.array(z.object({ path: z.string(), kind: z.enum(['file', 'folder']) })),
  /** Unlike a sent brief, one that is being edited may have empty parts. */
  briefEdit: z.object({ promptId: z.string(), goal: z.string(), questions: z.array(z.string()) }).nullable(),
  columnsEdit: z
    .object({ runId: z.string(), promptId: z.string(), drafts: z.array(columnDraftSchema) })
    .nullable()
    .default(null),
  /** Only what the user has set. `intentOf`, `scopeOf` and the intent's `task` fill in the rest. */
  intent: intentSchema.nullable().default(null),
  commission: z.object({ audience: z.string(), tone: z.string(), length: articleLengthSchema }).partial().default({}),
  depth: depthSchema.nullable().default(null),
  reach: reachSchema.partial().default({}),
})

/** What the user has typed or added in a thread and not yet sent. It survives a restart. */
export type Unsent = z.infer<typeof unsentSchema>

const savedSchema = z.record(z.string(), unsentSchema)
type ByThread = z.infer<typeof savedSchema>

export const NOTHING: Unsent = unsentSchema.parse({ text: '', folder: null, files: [], briefEdit: null })
const NEW_THREAD = 'new'

const useStore = create<ByThread>()(
  persist((): ByThread => ({}), { name: 'unsent', merge: (saved) => savedSchema.safeParse(saved).data ?? {} }),
)

export function useUnsent(threadId: string | null): Unsent {
  return useStore((state) => state[threadId ?? NEW_THREAD] ?? NOTHING)
}

export function unsentOf(threadId: string | null): Unsent {
  return useStore.getState()[threadId ?? NEW_THREAD] ?? NOTHING
}

export function changeUnsent(threadId: string | null, change: Partial<Unsent>): void {
  useStore.setState({ [threadId ?? NEW_THREAD]: { ...unsentOf(threadId), ...change } })
}

export function discardUnsent(threadId: string | null): void {
  const { [threadId ?? NEW_THREAD]: _discarded, ...others } = useStore.getState()
  useStore.setState(others, true)
}

export function threadsWithUnsent(): string[] {
  return Object.keys(useStore.getState()).filter((key) => key !== NEW_THREAD)
}
