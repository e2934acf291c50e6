import { z } from 'zod'

/** Which graph a run follows. */
export const runKindSchema = z.enum(['research'])
export type RunKind = z.infer<typeof runKindSchema>
