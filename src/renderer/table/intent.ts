import { Table2 } from 'lucide-react'
import { UPDATE_TABLE } from '@shared/table/schema'
import { intentFor } from '../composer/intent-rules'

export const tableIntent = intentFor('table', {
  icon: Table2,
  field: 'Columns',
  placeholder: 'For each document: sample size, method…',
  takes: ['sources'],
  looks: 'documents',
  unspoken: (thread) => (thread?.tableRunId ? UPDATE_TABLE : ''),
  task: ({ text }) => ({ kind: 'table', columns: [], proposes: text.trim() !== '', reviews: true }),
})
