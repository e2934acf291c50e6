import { z } from 'zod'
import { defineKind } from '../runs/kind'

export const refreshKind = defineKind({
  label: 'Refresh report',
  meaning: 'Reads its sources again, and shows what has changed.',
  working: 'Refreshing',
  worked: 'refreshed',
  noun: 'refresh',
  isReport: true,
  task: z.object({
    kind: z.literal('refresh'),
    /** The DOIs of the user's own files may be looked up. */
    shareDocuments: z.boolean(),
  }),
})
