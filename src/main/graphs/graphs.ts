import type { RunKind } from '@shared/run-kinds'
import type { GraphDefinition } from './graph'
import { researchGraph } from './research/graph'

export const GRAPHS: Record<RunKind, GraphDefinition> = {
  research: researchGraph,
}
