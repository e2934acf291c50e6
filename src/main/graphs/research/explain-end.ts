import type { RunView } from '@shared/runs/view'

/** The two decisions that end a research run, in the words of the steps that made them. */
export function explainEnd({ timeline, depth, report }: RunView): string[] {
  const steps = timeline.flatMap((entry) => (entry.type === 'step' ? entry.step : []))
  const plan = steps.findLast(({ id }) => id.startsWith('supervisor/'))
  const review = steps.findLast(({ id }) => id.startsWith('critic/'))
  const unreviewed = depth === 'quick' ? 'Quick research has no critic' : 'You asked for the report before a review'
  return [
    plan?.label ?? 'With no model to plan further, the research had one round',
    review ? `${review.label}. ${review.detail}` : report?.writtenBy ? unreviewed : 'The evidence is shown as quotes',
  ].map((reason) => reason.replace(/\.?$/, '.'))
}
