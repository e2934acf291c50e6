import { Annotation } from '@langchain/langgraph'
import type { Critique } from '@shared/report/schema'
import type { Brief } from '@shared/runs/prompts'
import type { Assignment, TaskResult } from '../../agent/assignment'
import { appended, latest, OUTCOME, reduced } from '../../agent/graph'
import { NO_SPEND } from '../../agent/spend'

export interface DraftRecord {
  /** Null where no critic scored it. */
  score: number | null
  writtenBy: string
  /** How many of its sentences are doubted. */
  doubts: number
  /** How many of the user's messages its writer had seen. */
  messagesSeen?: number
  /** What went less well in this draft. It is said only if this one is chosen. */
  shortfalls: string[]
}

/** Plans, ranges and counters, never a source's text: the checkpointer rewrites all of it at every step. */
export const ResearchAnnotation = Annotation.Root({
  ...OUTCOME,
  /** Enough of the user's files to tell a model what it is working with. */
  files: latest({ count: 0, someNames: [] as string[] }),
  clarifyingQuestion: latest<string | null>(null),
  clarification: latest<string | null>(null),
  brief: latest<Brief>({ goal: '', questions: [] }),
  /** The parts of the brief that the user wrote or changed. */
  edits: latest<string[]>([]),
  isApproved: latest(false),
  shareDocuments: latest(false),
  /** One entry for each time that the brief was sent back. */
  feedback: appended<string>(),
  /** The user's messages during the run that have been read so far. */
  steering: latest<string[]>([]),
  /** How many there were when they last held the delivery back. */
  lateMessagesTaken: latest(0),

  rounds: latest(0),
  /** Those to start next. None sends the run to the writer. */
  assignments: latest<Assignment[]>([]),
  results: reduced<TaskResult[]>([], (all, more) =>
    [...all, ...more].toSorted((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true })),
  ),

  /** The drafts themselves are events. */
  drafts: latest<DraftRecord[]>([]),
  /** What the latest draft took to write, check and criticise: about what another would take. */
  draftCost: latest(NO_SPEND),
  /** Of the latest draft, where the critic read it during its check, and the check has not outdated that. */
  earlyCritique: latest<Critique | null>(null),
  next: latest<'critique' | 'revise' | 'deliver'>('deliver'),
})

export type ResearchState = typeof ResearchAnnotation.State
export type ResearchUpdate = typeof ResearchAnnotation.Update
