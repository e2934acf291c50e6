import type { CallSummary, CheckpointSummary } from '@shared/contract/inspector'
import { describeCost, describeLatency } from '@shared/contract/model-words'

/** `reviewBrief` reads "Review brief". */
export function nameOfNode(node: string): string {
  const words = node.replaceAll('_', '').replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
  return words.charAt(0).toUpperCase() + words.slice(1)
}

export function nameOfStep({ next }: CheckpointSummary): string {
  const names = [...Map.groupBy(next, nameOfNode)].map(([name, { length }]) =>
    length > 1 ? `${name} × ${length}` : name,
  )
  return names.join(', ') || 'End'
}

export function describeCall({ milliseconds, usage }: CallSummary): string {
  return [describeLatency(milliseconds), usage?.costUsd && describeCost(usage.costUsd)].filter(Boolean).join(' · ')
}
