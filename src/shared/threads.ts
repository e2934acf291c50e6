import { z } from 'zod'
import { runStatusSchema } from './events'

export const threadSummarySchema = z.object({
  threadId: z.string(),
  title: z.string(),
  /** Of its latest run. */
  status: runStatusSchema,
  updatedAt: z.iso.datetime(),
})
export type ThreadSummary = z.infer<typeof threadSummarySchema>

export const threadSchema = threadSummarySchema.extend({
  folder: z.string().nullable(),
  /** The files of the folder that its latest run was kept to; null for all. */
  picked: z.array(z.string()).nullable(),
  /** The files and folders dropped on any of its runs. */
  files: z.array(z.string()),
  /** One for each question, oldest first; never empty. */
  runIds: z.array(z.string()),
})
export type Thread = z.infer<typeof threadSchema>
