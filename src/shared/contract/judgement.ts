import { z } from 'zod'
import { capSchema } from '../runs/cap'
import { id } from './parts'

const grade = z.int().min(1).max(5)

export const gradesSchema = z.object({ faithfulness: grade, relevance: grade, coverage: grade })
export type Grades = z.infer<typeof gradesSchema>

/** The requirements that a brief lost from its question, and those that it added. */
export const briefFaultsSchema = z.object({ dropped: z.array(z.string()), invented: z.array(z.string()) })
export type BriefFaults = z.infer<typeof briefFaultsSchema>

/** What a model thinks of a finished run. A part is null where there was nothing to judge, or the judge failed. */
const judgementSchema = z.object({
  grades: gradesSchema.nullable(),
  brief: briefFaultsSchema.nullable(),
  /** Why a part that could have been judged was not. */
  problems: z.array(z.string()),
  /** What kept a call from being made. Asking again may then get further. */
  heldBy: z.enum(['cap', 'model']).nullable(),
})
export type Judgement = z.infer<typeof judgementSchema>

export const judgeCalls = {
  /** `cap` is for the run and its judge together. With null, nothing is spent: only recorded replies are read. */
  judgeRun: { input: z.object({ runId: id, cap: capSchema.nullable() }), output: judgementSchema },
} as const
