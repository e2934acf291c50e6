import { z } from 'zod'
import { defineKind } from '../runs/kind'
import { columnsSchema } from './columns'

export const tableKind = defineKind({
  label: 'Table',
  meaning: 'Asks the same questions of every document.',
  working: 'Filling',
  worked: 'filled',
  noun: 'table',
  task: z.object({
    kind: z.literal('table'),
    /** Added to those of the thread's table, if it has one. */
    columns: columnsSchema,
    /** The question is a goal, from which further columns are made. */
    proposes: z.boolean(),
    /** Waits for the user to look at the columns even where filling them costs nothing. */
    reviews: z.boolean(),
  }),
})
