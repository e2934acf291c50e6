import type { RunKind } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import { articlePresentation } from '../article/presentation'
import { auditPresentation } from '../audit/presentation'
import { refreshPresentation } from '../refresh/presentation'
import { VerdictSummary } from './citations/labels'
import type { Presentation } from './presentation'

const USUAL: Presentation = {
  name: 'Report',
  textTab: 'Report',
  earlierDraft: 'A draft that was not chosen as the report.',
  hasCritic: true,
  isUsersText: false,
  Summary: VerdictSummary,
  tabs: () => [],
}

const UNUSUAL: Partial<Record<RunKind, Partial<Presentation>>> = {
  article: articlePresentation,
  audit: auditPresentation,
  refresh: refreshPresentation,
}

export function presentationOf({ task }: RunView): Presentation {
  return { ...USUAL, ...UNUSUAL[task.kind] }
}
