import { z } from 'zod'
import { columnsSchema } from './table/columns'

export const ARTICLE_WORDS = { short: 500, medium: 1_000, long: 1_800 }

export const articleLengthSchema = z.enum(['short', 'medium', 'long'])
const few = (what: string): z.ZodString =>
  z.string().trim().min(1, `Name the ${what}.`).max(200, `Describe the ${what} in under 200 characters.`)

/** What a run is to do with its question. `kind` names its graph. */
export const taskSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('research'),
    /** Starts from the evidence of the thread's latest report: to research on, or only to write it again. Or writes one from its `table`. */
    builds: z.enum(['further', 'revise', 'table']).optional(),
  }),
  z.object({
    kind: z.literal('ask'),
    /** Somebody is there to approve a tool call. Otherwise only the tools that may run unasked are offered. */
    isAttended: z.boolean(),
    /** Words from the user's documents may appear in web queries. */
    shareDocuments: z.boolean(),
  }),
  z.object({
    kind: z.literal('article'),
    audience: few('audience'),
    tone: few('tone'),
    length: articleLengthSchema,
    /** From the evidence of the thread's latest report, with no new research. */
    fromReport: z.boolean(),
  }),
  z.object({
    kind: z.literal('table'),
    /** Added to those of the thread's table, if it has one. */
    columns: columnsSchema,
    /** The question is a goal, from which further columns are made. */
    proposes: z.boolean(),
    /** Waits for the user to look at the columns even where filling them costs nothing. */
    reviews: z.boolean(),
  }),
  z.object({
    kind: z.literal('audit'),
    /** Null where the text was pasted. */
    file: z.string().min(1).nullable(),
  }),
  z.object({
    kind: z.literal('refresh'),
    /** The DOIs of the user's own files may be looked up. */
    shareDocuments: z.boolean(),
  }),
])
export type RunTask = z.infer<typeof taskSchema>
export type RunKind = RunTask['kind']
export type TaskOf<Kind extends RunKind> = Extract<RunTask, { kind: Kind }>

export const runKindSchema = z.literal(taskSchema.options.map(({ shape }) => shape.kind.value))

export const RESEARCH: RunTask = { kind: 'research' }
export const DEFAULT_ARTICLE = { audience: 'general readers', tone: 'clear and neutral', length: 'medium' } as const

/** What follow-ups build on. An answer or an article is no report. */
export function isReportKind(kind: RunKind): boolean {
  return kind === 'research' || kind === 'refresh'
}

export function buildsOnReport(task: RunTask): boolean {
  if (task.kind === 'refresh') return true
  return task.kind === 'research' ? task.builds !== undefined : task.kind === 'article' && task.fromReport
}
