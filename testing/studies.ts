import type { TaskOf } from '@shared/runs/tasks'
import { parseColumn } from '@shared/table/columns'

/** As they are typed. The scripted model answers each from the sentence that opens with it. */
export const STUDY_COLUMNS = ['Sample size [number]', 'Design [trial|cohort]', 'Blinded? [yes/no]', 'Main effect']

export function tableTask(typed: string[], reviews: boolean = false): TaskOf<'table'> {
  return { kind: 'table', columns: typed.map(parseColumn), proposes: false, reviews }
}

export function sampleSizeOf(study: number): number {
  return 20 + ((study * 97) % 1_200)
}

/** A made-up study. Every third says nothing of blinding. */
export function studyOf(study: number): string {
  return [
    `# Study ${study} of sleep and memory`,
    `Sample size: ${sampleSizeOf(study)} adults.`,
    `Design: ${study % 2 === 0 ? 'cohort' : 'trial'}.`,
    ...(study % 3 === 0 ? [] : [`Blinded: ${study % 3 === 1 ? 'yes' : 'no'}.`]),
    `Main effect: recall rose by ${study + 2} points after a nap.`,
  ].join('\n\n')
}

/** Files named "study-001.md" and so on. */
export function studies(count: number): Record<string, string> {
  const numbers = Array.from({ length: count }, (_, index) => index + 1)
  return Object.fromEntries(numbers.map((study) => [`study-${String(study).padStart(3, '0')}.md`, studyOf(study)]))
}
