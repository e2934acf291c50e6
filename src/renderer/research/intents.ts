import { FilePenLine, ListPlus } from 'lucide-react'
import type { TaskOf } from '@shared/runs/tasks'
import { intentFor, type IntentRules } from '../composer/intent-rules'

export const researchIntent = intentFor('research')

export const furtherIntent = building('further', {
  label: 'Research further',
  meaning: 'Keeps the report’s evidence, and looks for more.',
  icon: ListPlus,
  placeholder: 'What else should be looked into?',
  needs: ['report'],
})

export const reviseIntent = building('revise', {
  label: 'Revise report',
  meaning: 'Writes the report again, as you say.',
  icon: FilePenLine,
  field: 'Changes',
  placeholder: 'What should change?',
  needs: ['report', 'model'],
})

export const writeUpIntent = building('table', {
  label: 'Report from table',
  meaning: 'Uses the table’s quotes and your corrections.',
  field: 'Angle',
  placeholder: 'Give an angle, or just send',
  needs: ['table', 'model'],
  takes: ['depth'],
  isReady: () => true,
  unspoken: () => 'What does the table show?',
})

function building(builds: TaskOf<'research'>['builds'], unusual: Partial<IntentRules>): IntentRules {
  return intentFor('research', {
    ...unusual,
    task: () => ({ kind: 'research', builds }),
    made: (task) => task.kind === 'research' && task.builds === builds,
  })
}
