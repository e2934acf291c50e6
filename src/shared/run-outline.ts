import { z } from 'zod'
import { storedMessageSchema } from './runs/events'
import { foldAll } from './runs/fold'
import { metricsSchema, usageLineSchema, type RunView, type TimelineEntry } from './runs/view'

const stepCountSchema = z.object({ total: z.int(), failed: z.int() })
export type StepCount = z.infer<typeof stepCountSchema>

/** What a run's step and usage events, which are nearly all of its events, added up to when it finished. */
export const runTotalsSchema = z.object({
  seq: z.int(),
  steps: stepCountSchema,
  metrics: metricsSchema,
  usage: z.array(usageLineSchema),
})
export type RunTotals = z.infer<typeof runTotalsSchema>

/** A finished run with those events left out, so that opening it costs the same however long it worked. */
export const runOutlineSchema = z.object({ totals: runTotalsSchema, messages: z.array(storedMessageSchema) })
export type RunOutline = z.infer<typeof runOutlineSchema>

export function countSteps(timeline: TimelineEntry[]): StepCount {
  const steps = timeline.filter((entry) => entry.type === 'step')
  return { total: steps.length, failed: steps.filter(({ step }) => step.state === 'failed').length }
}

export function totalsOf({ seq, timeline, metrics, usage }: RunView): RunTotals {
  return { seq, steps: countSteps(timeline), metrics, usage }
}

/** The view that a whole replay gives, but for the steps in its timeline. */
export function viewOfOutline({ totals: { seq, metrics, usage }, messages }: RunOutline): RunView {
  return { ...foldAll(messages), seq, metrics, usage }
}
