import { z } from 'zod'
import { articleKind, DEFAULT_ARTICLE } from '@shared/article/kind'
import { askKind } from '@shared/ask/kind'
import { pastedSchema } from '@shared/audit/schema'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { researchKind } from '@shared/research/kind'
import { capSchema } from '@shared/runs/cap'
import { depthSchema } from '@shared/runs/depth'
import { briefSchema, questionSchema } from '@shared/runs/prompts'
import { runResultSchema } from '@shared/runs/result'
import { tableKind } from '@shared/table/kind'
import { ROUTES } from '../../agent/assignment'

// Every input but the question has a default. Otherwise a thread's state would keep what its last request said.
const orNull = <Schema extends z.ZodType>(schema: Schema, description: string): z.ZodDefault<z.ZodNullable<Schema>> =>
  schema.nullable().default(null).describe(description)

const ALWAYS = {
  question: questionSchema.describe('What to find out, or the topic of an article.'),
  depth: depthSchema.default('standard'),
  maxCost: orNull(capSchema.shape.costUsd.unwrap(), 'In US dollars. It can only lower the cap in the settings.'),
  maxTokens: orNull(capSchema.shape.tokens.unwrap(), 'Input and output together. It too can only lower the cap.'),
}
const FOLDER = { folder: orNull(z.string().min(1), 'On the server. Null keeps that of the thread, if it has one.') }
const SOURCES = {
  ...FOLDER,
  web: orNull(
    z.boolean(),
    'Search the web. Null is off beside `folder`; otherwise the choice of the thread, which starts on.',
  ),
  scholarly: orNull(
    z.boolean(),
    'Search scholarly indexes. Null is off beside `folder`; otherwise the choice of the thread, which starts off.',
  ),
}

export const webResearcherInput = z.strictObject(ALWAYS)
export const documentResearcherInput = z.strictObject({ ...ALWAYS, ...FOLDER })
export const scopeInput = z.strictObject({ ...ALWAYS, ...SOURCES, skipClarifying: z.boolean().default(false) })
export const supervisorInput = z.strictObject({
  ...ALWAYS,
  ...SOURCES,
  questions: briefSchema.shape.questions.default([]).describe('The questions of the brief whose goal is `question`.'),
})
export const researchInput = scopeInput.extend({
  builds: orNull(
    researchKind.task.shape.builds.unwrap(),
    'Start from the evidence of the latest report in the thread.',
  ),
})
export const askInput = z.strictObject({
  ...ALWAYS,
  ...SOURCES,
  shareDocuments: askKind.task.shape.shareDocuments
    .default(false)
    .describe('Words from documents may appear in web queries.'),
})
export const articleInput = z.strictObject({
  ...ALWAYS,
  ...SOURCES,
  audience: articleKind.task.shape.audience.default(DEFAULT_ARTICLE.audience),
  tone: articleKind.task.shape.tone.default(DEFAULT_ARTICLE.tone),
  length: articleKind.task.shape.length.default(DEFAULT_ARTICLE.length),
  fromReport: articleKind.task.shape.fromReport.default(false).describe('Write from the latest report in the thread.'),
})
export const tableInput = z.strictObject({
  ...ALWAYS,
  ...FOLDER,
  columns: tableKind.task.shape.columns
    .default([])
    .describe('With none, they are proposed from `question`, which is the goal.'),
})

export const auditInput = z.strictObject({
  ...ALWAYS,
  ...SOURCES,
  question: questionSchema.default('Audit').describe('What to call the thread.'),
  depth: depthSchema.default('deep'),
  text: pastedSchema.describe('The report or draft to audit, as Markdown or plain text.'),
})

export const refreshInput = z.strictObject({
  ...ALWAYS,
  ...SOURCES,
  question: questionSchema
    .default(REFRESH_REPORT)
    .describe('Only names the run: it refreshes the latest report in the thread.'),
  shareDocuments: z.boolean().default(false).describe('The DOIs of documents may be looked up.'),
})

export type CommonInput = z.infer<typeof webResearcherInput> & Partial<z.infer<typeof scopeInput>>

const researchersSchema = z.array(
  z.object({
    route: z.enum(ROUTES),
    question: z.string(),
    findings: z.array(z.object({ note: z.string() })),
    unanswered: z.string().nullable(),
  }),
)

/** `result` is Footnote's own record. Any other key is read from the graph's last state. All are null until its end. */
export const reportOutput = z.object({ result: runResultSchema.nullable() })
export const findingsOutput = reportOutput.extend({ results: researchersSchema.nullable() })
export const scopeOutput = z.object({ brief: briefSchema.nullable() })
