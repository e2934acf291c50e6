import { z } from 'zod'
import { defineKind } from '../runs/kind'

export const askKind = defineKind({
  label: 'Ask',
  meaning: 'A quick, cited answer, without a full run.',
  working: 'Answering',
  worked: 'answered',
  noun: 'answer',
  isTurn: true,
  task: z.object({
    kind: z.literal('ask'),
    /** Somebody is there to approve a tool call. Otherwise only the tools that may run unasked are offered. */
    isAttended: z.boolean(),
    /** Words from the user's documents may appear in web queries. */
    shareDocuments: z.boolean(),
  }),
})
