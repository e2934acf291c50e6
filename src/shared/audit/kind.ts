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
  }),
})
