import { z } from 'zod'
import { depthSchema, reachSchema } from '../runs/depth'
import { runStatusSchema, type RunStatus } from '../runs/events'
import { KINDS, runKindSchema, taskSchema } from '../runs/tasks'

/** How long a deleted thread can be brought back. */
export const UNDO_MS = 10_000

export const threadSummarySchema = z.object({
  threadId: z.string(),
  title: z.string(),
  /** Of its latest run. */
  kind: runKindSchema,
  status: runStatusSchema,
  /** Interrupted because no model could be used. */
  isPaused: z.boolean(),
  isPinned: z.boolean(),
  /** The run of its latest finished report, which a further one can build on. An answer or an article is none. */
  reportRunId: z.string().nullable(),
  /** The latest run that has laid out an evidence table, which a further one goes on from. */
  tableRunId: z.string().nullable(),
  updatedAt: z.iso.datetime(),
})
export type ThreadSummary = z.infer<typeof threadSummarySchema>

export const threadSchema = threadSummarySchema.extend({
  folder: z.string().nullable(),
  /** The files of the folder that its latest run was kept to; null for all. */
  picked: z.array(z.string()).nullable(),
  /** The files and folders dropped on any of its runs. */
  files: z.array(z.string()),
  /** Of its latest run. */
  task: taskSchema,
  reach: reachSchema,
  /** Of its latest research, since nothing else is given one. */
  depth: depthSchema,
  /** Some run of it has finished. */
  hasResult: z.boolean(),
  /** The latest brief that the user approved lets their documents inform web searches. */
  sharesDocuments: z.boolean(),
  /** One for each question, oldest first; never empty. */
  runIds: z.array(z.string()),
  /** Of each of them. */
  kinds: z.array(runKindSchema),
})
export type Thread = z.infer<typeof threadSchema>

export const threadHitSchema = z.object({
  threadId: z.string(),
  runId: z.string(),
  /** Empty where only the title matches. */
  snippet: z.array(z.object({ text: z.string(), isMatch: z.boolean() })),
})
export type ThreadHit = z.infer<typeof threadHitSchema>
export type Snippet = ThreadHit['snippet']

const STATUS_WORDS: Record<Exclude<RunStatus, 'running'>, string> = {
  waiting: 'Needs you',
  interrupted: 'Interrupted',
  cancelled: 'Stopped',
  failed: 'Failed',
  completed: 'Done',
  partial: 'Done, with gaps',
}

export type ThreadStanding = Pick<ThreadSummary, 'kind' | 'status' | 'isPaused'>

export function describeStatus({ kind, status, isPaused }: ThreadStanding): string {
  if (status === 'running') return KINDS[kind].working
  return isPaused ? 'Paused' : STATUS_WORDS[status]
}

/** Whether the next question goes on searching the web. For an audit, the web meant only the pages that its text cites. */
export function searchesWeb({
  task,
  reach,
  folder,
  files,
}: Pick<Thread, 'task' | 'reach' | 'folder' | 'files'>): boolean {
  return reach.web && (task.kind !== 'audit' || (folder === null && files.length === 0))
}
