import type { z } from 'zod'
import type { Agent } from '@shared/events'
import type { Draft, Report } from '@shared/report'
import type { Corpus } from '../library/corpus'
import type { Library } from '../library/library'
import type { ChatOutcome, ChatRequest } from '../models/chat'
import type { RunInput } from '../store/runs'
import type { Source, Via } from '../store/sources'

export interface StepHandle {
  progress: (done: number, total: number) => void
  done(label: string, detail?: string | null): void
  failed(label: string, detail: string): void
}

/**
 * One pass through one node. A resumed node runs again from its top: what it asks for in the same words comes from
 * the journal, and the steps that it has already shown are not shown twice.
 */
export interface Branch {
  /** Null when there is no model, and no recorded reply either. */
  ask(request: ChatRequest, onText?: (text: string) => void): Promise<ChatOutcome | null>
  /** For anything else that could answer differently next time. */
  record<Result>(
    kind: string,
    request: unknown,
    schema: z.ZodType<Result>,
    perform: () => Result | Promise<Result>,
  ): Promise<Result>
  /** `name` must be unique within the branch, and the same on every pass. */
  step(name: string, agent: Agent, label: string): StepHandle
}

/** All that a node can reach. */
export interface RunContext {
  input: RunInput
  signal: AbortSignal
  hasModel: boolean
  contextTokens: number
  library: Library
  /** `path` must be the same each time that this pass is run, and differ from that of every other pass. */
  branch(path: string): Branch
  /** The sources added so far. */
  corpus(): Corpus
  addSources(via: Via, sources: Source[]): void
  /** May be called for every token: only some of the drafts are composed, and always the latest. */
  showDraft(compose: () => Draft): void
  deliver(report: Report): void
}
