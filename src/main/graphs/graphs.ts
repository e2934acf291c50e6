import type { RunKind } from '@shared/tasks'
import { articleGraph } from './article/graph'
import { askGraph } from './ask/graph'
import { auditGraph } from './audit/graph'
import type { GraphDefinition } from './graph'
import { refreshGraph } from './refresh/graph'
import { researchGraph } from './research/graph'
import { tableGraph } from './table/graph'

export const GRAPHS: Record<RunKind, GraphDefinition> = {
  research: researchGraph,
  ask: askGraph,
  article: articleGraph,
  table: tableGraph,
  audit: auditGraph,
  refresh: refreshGraph,
}
