import { isResearcher, type PromptEntry, type SteeringEntry, type StepEntry, type TimelineEntry } from '@shared/runs/view'

/** A top-level step, with every step under it at any depth, in the order that they began. */
export interface Branch extends StepEntry {
  parts: StepEntry[]
}

/** Researchers that were sent out together. */
interface Round {
  type: 'round'
  lanes: Branch[]
}

export type TimelineGroup = Branch | Round | PromptEntry | SteeringEntry

/** Steps that ran one after another, as a turn of Ask's do, make no rounds. */
export function groupTimeline(timeline: TimelineEntry[], isSerial: boolean = false): TimelineGroup[] {
  const groups: TimelineGroup[] = []
  const branchOf = new Map<string | null, Branch>()
  for (const entry of timeline) {
    if (entry.type !== 'step') {
      groups.push(entry)
      continue
    }
    const above = branchOf.get(entry.step.parent)
    const branch = above ?? { ...entry, parts: [] }
    const last = groups.at(-1)
    branchOf.set(entry.step.id, branch)
    if (above) above.parts.push(entry)
    else if (isSerial || !isResearcher(entry.step)) groups.push(branch)
    else if (last?.type === 'round') last.lanes.push(branch)
    else groups.push({ type: 'round', lanes: [branch] })
  }
  return groups
}

/** Where the work under way begins. Between two steps, that is the one just ended, so that the list never blinks. */
export function startOfLiveWork(groups: TimelineGroup[]): number {
  const branches = groups.map((group) => (group.type === 'round' ? group.lanes : group.type === 'step' ? [group] : []))
  const running = branches.findIndex((some) => some.some(({ step }) => step.state === 'running'))
  return running === -1 ? branches.findLastIndex((some) => some.length > 0) : running
}
