import {
  isResearcher,
  type PromptEntry,
  type SteeringEntry,
  type StepEntry,
  type TimelineEntry,
} from '@shared/runs/view'

/** A top-level step, with every step under it at any depth, in the order that they began. */
export interface StepTree extends StepEntry {
  parts: StepEntry[]
}

/** Researchers that were sent out together. */
interface Round {
  type: 'round'
  lanes: StepTree[]
}

export type TimelineGroup = StepTree | Round | PromptEntry | SteeringEntry

/** Steps that ran one after another, as a turn of Ask's do, make no rounds. */
export function groupTimeline(timeline: TimelineEntry[], isSerial: boolean = false): TimelineGroup[] {
  const groups: TimelineGroup[] = []
  const branchOf = new Map<string | null, StepTree>()
  for (const entry of timeline) {
    if (entry.type !== 'step') {
      groups.push(entry)
      continue
    }
    const above = branchOf.get(entry.step.parent)
    const tree = above ?? { ...entry, parts: [] }
    const last = groups.at(-1)
    branchOf.set(entry.step.id, tree)
    if (above) above.parts.push(entry)
    else if (isSerial || !isResearcher(entry.step)) groups.push(tree)
    else if (last?.type === 'round') last.lanes.push(tree)
    else groups.push({ type: 'round', lanes: [tree] })
  }
  return groups
}

/** Where the work under way begins. Between two steps, that is the one just ended, so that the list never blinks. */
export function startOfLiveWork(groups: TimelineGroup[]): number {
  const trees = groups.map((group) => (group.type === 'round' ? group.lanes : group.type === 'step' ? [group] : []))
  const running = trees.findIndex((some) => some.some(({ step }) => step.state === 'running'))
  return running === -1 ? trees.findLastIndex((some) => some.length > 0) : running
}
