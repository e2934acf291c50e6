import type { StateSnapshot } from '@langchain/langgraph'
import { z } from 'zod'
import { marksOf, type Mark } from '../../store/runs/forks'
import type { Run } from '../../store/runs/runs'
import { loadGraph } from '../../workflows/load'
import type { RunnerParts } from '../runner'

export interface Moment {
  id: string
  state: StateSnapshot
  /** A node once for each of its parallel branches. */
  next: string[]
  /** Missing for a run from before marks were kept. */
  mark: Mark | undefined
  canBranch: boolean
}

/** A run's checkpoints, oldest first. */
export async function historyOf({ db, checkpoints }: RunnerParts, run: Run): Promise<Moment[]> {
  const { build, version, branchesFrom } = await loadGraph(run.graph)
  const graph = build(await checkpoints())
  const states = await Array.fromAsync(graph.getStateHistory({ configurable: { thread_id: run.id } }))
  const marks = new Map(marksOf(db, run.id).map((mark) => [mark.checkpointId, mark]))
  let isFarEnough = false
  return states.toReversed().map((state) => {
    const id = z.string().parse(state.config.configurable?.checkpoint_id)
    const next = state.tasks.map(({ name }) => name)
    const mark = marks.get(id)
    isFarEnough ||= next.some((node) => node === branchesFrom) && run.graphVersion === version
    return { id, state, next, mark, canBranch: isFarEnough && mark !== undefined && next.length > 0 }
  })
}
