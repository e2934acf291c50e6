import type { RunKind } from '@shared/runs/tasks'
import type { GraphDefinition } from '../agent/graph'

/** A graph is in the folder that is named after its kind, and is loaded when it is first needed. */
export async function loadGraph(kind: RunKind): Promise<GraphDefinition> {
  const { graph } = (await import(`./${kind}/graph.ts`)) as { graph: GraphDefinition }
  return graph
}
