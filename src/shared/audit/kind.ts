import { z } from 'zod'
import { defineKind } from '../runs/kind'

export const auditKind = defineKind({
  label: 'Audit',
  meaning: 'Checks a report or a draft against its sources.',
  working: 'Auditing',
  worked: 'audited',
  noun: 'audit',
  task: z.object({
    kind: z.literal('audit'),
    /** Null where the text was pasted. */
    file: z.string().min(1).nullable(),
    /** Checks the text of an earlier audit again, with the file that the user chose for each reference, by its `nameOf`. */
    recheck: z.object({ runId: z.string(), files: z.record(z.string(), z.string().min(1)) }).optional(),
  }),
})
