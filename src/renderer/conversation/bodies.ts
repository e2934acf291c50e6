import type { ComponentType, ReactNode } from 'react'
import type { RunKind } from '@shared/runs/tasks'
import { later } from '../app/later'
import { AskTurn } from '../ask/ask-turn'
import type { TimelineProps } from './timeline/timeline'

export interface BodyProps extends TimelineProps {
  /** The notice of a run that has stopped short. */
  stopped: ReactNode
}

/** What follows the question, for each kind that does not show as steps and a report. */
export const BODIES: Partial<Record<RunKind, ComponentType<BodyProps>>> = {
  ask: AskTurn,
  table: later(async () => (await import('../table/table-run')).TableRun),
}
