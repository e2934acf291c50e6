import { Annotation } from '@langchain/langgraph'
import type { Turn } from '@shared/ask/kind'
import type { Extent } from '../../agent/assignment'
import { appended, latest, OUTCOME } from '../../agent/graph'
import type { Place } from '../../store/library/passages'
import type { SourceRange } from '../../text/evidence'
import type { WholeReading } from '../../tools/read-whole'

interface Answer {
  text: string
  model: string
  truncated: boolean
  /** Sentence `[En]` is at index n - 1. */
  evidence: SourceRange[]
  calculations: string[]
}

/** One turn. The conversation is in the journal, so no source's text is ever in a checkpoint. */
export const AskAnnotation = Annotation.Root({
  ...OUTCOME,
  memory: latest<Turn['memory']>({ turns: 0, summary: '' }),
  /** What the model gets to read before its first call. */
  opening: latest<Place[]>([]),
  /** How many files the search for those left out, as still to be indexed. */
  unread: latest(0),
  /** The documents that it gets to read whole. */
  whole: latest<WholeReading | null>(null),
  extents: latest<Extent[]>([]),
  toolCalls: latest<Turn['toolCalls']>([]),
  errors: latest<Turn['errors']>([]),
  answer: latest<Answer | null>(null),
  /** Null while the turn goes on. */
  exit: latest<Turn['exit'] | null>(null),
  path: appended<string>(),
})

export type AskState = typeof AskAnnotation.State
export type AskUpdate = typeof AskAnnotation.Update
