import type { z } from 'zod'
import type { Price } from '@shared/contract/providers'
import type { Draft } from '@shared/report/schema'
import type { Estimate } from '@shared/runs/cap'
import type { Limits } from '@shared/runs/depth'
import type { Agent, RunEvent } from '@shared/runs/events'
import type { RunKind, TaskOf } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import type { TableEvent } from '@shared/table/schema'
import type { Corpus } from '../library/corpus'
import type { Library } from '../library/library'
import type { Toolbox } from '../mcp/toolbox'
import type { ChatOutcome, ChatRequest } from '../models/chat'
import type { Entailment, Inference } from '../models/encoders/types'
import type { RunInput } from '../store/runs/runs'
import type { Source } from '../store/runs/sources'
import type { SourceRange } from '../text/evidence'
import type { SearchKind, Web } from '../web/types'
import type { Spend } from './spend'

export interface StepHandle {
  progress: (done: number, total: number) => void
  /** A step within this one. `name` must be unique within it, and the same on every pass. */
  step(name: string, label: string): StepHandle
  done(label: string, detail?: string | null): void
  failed(label: string, detail: string): void
}

export interface Asker {
  readonly contextTokens: number
  /** What may still be spent. A request that would pass it is refused. */
  left(): Spend
  /** Null when there is no model, and no recorded reply either. */
  ask(request: ChatRequest, onText?: (text: string) => void): Promise<ChatOutcome | null>
  /** Says in the timeline that a reply was of no use. A request that `ask` reports as refused is shown already. */
  showFallback?(reason: string): void
  /** Asks the local checking model, which costs nothing. Null without it. */
  entail(inferences: Inference[]): Promise<Entailment[] | null>
}

/**
 * One agent's pass through one node. A resumed node runs again from its top: what it asks for in the same words comes
 * from the journal, and the steps that it has already shown are not shown twice.
 */
export interface Branch extends Asker {
  spent(): Spend
  /** For anything else that could answer differently next time. */
  record<Result>(
    kind: string,
    request: unknown,
    schema: z.ZodType<Result>,
    perform: () => Result | Promise<Result>,
  ): Promise<Result>
  /** `name` must be unique within the branch, and the same on every pass. */
  step(name: string, label: string): StepHandle
}

export interface BranchOptions {
  agent: Agent
  /** Handed out from the graph's state, never from a shared counter, so parallel branches replay as they ran. */
  allowance: Spend
  /** The run can do without this branch, so a server that keeps failing on its requests does not pause the run. */
  isDispensable?: boolean
  /** How much of the user's cap the run may have used after this branch's calls. The rest is for later steps. */
  capShare?: number
  /** A call that the cap refuses rejects with `CapReachedError` and leaves no record, so that it can be made later. */
  waitsForCap?: boolean
}

export class CapReachedError extends Error {}

type Result =
  TableEvent | Extract<RunEvent, { type: 'drafted' | 'critiqued' | 'report' | 'turn' | 'handoff' | 'refreshed' }>

/** What a report was made from. */
export interface Lineage {
  /** The day of its run. */
  date: string
  writtenBy: string | null
  sources: Source[]
  /** Of the briefs behind it. */
  questions: string[]
  /** The searches behind it, those of the latest research first. */
  searches: { query: string; kind: SearchKind }[]
}

/** The runs before this one in its thread, oldest first. */
export interface ThreadMemory {
  readonly length: number
  readonly questions: string[]
  viewAt: (index: number) => RunView
  latestReport(): RunView | null
  /** Of that report. */
  lineage(): Lineage | null
  /** Read afresh each time, since the user may be correcting it. */
  latestTable(): RunView | null
  /** The pages and tool results that any run of the thread has read. */
  fetched(): Source[]
  /** Whether any run of it, this one too, has read the user's files or a tool's result. */
  holdsPrivateText(): boolean
  /** Whether the latest brief that the user approved, in this run too, lets their documents inform web requests. */
  sharesDocuments(): boolean
  /** The DOIs that its searches, this run's too, found marked as retracted. */
  retractedInSearches(): string[]
}

/** All that a node can reach. */
export interface RunContext {
  runId: string
  input: RunInput
  signal: AbortSignal
  hasModel: boolean
  /** The depth's, or less where the user's cap cannot pay for that. */
  limits: Limits
  estimate: Estimate | null
  /** Of the first model of each chain. Null without a model, and a price is null where it is unknown. */
  prices: { reader: Price | null; writer: Price | null } | null
  /** Says that work was left undone for want of budget, which the user is told if their cap was the cause. */
  ranShort(): void
  wasCapped(): boolean
  library: Library
  web: Web
  toolbox: Toolbox
  thread: ThreadMemory
  /** `path` must be the same each time that this pass is run, and differ from that of every other pass. */
  branch(path: string, options: BranchOptions): Branch
  /** Over the given sources, or over all that have been added so far. */
  corpus(sources?: Source[]): Corpus
  addSources(sources: Source[]): void
  /**
   * What the project's notes and earlier reports cite for `query`, among these documents. Nothing, outside a project.
   * Notes change, so it must be read through `Branch.record`.
   */
  recall(query: string, corpus: Corpus, within?: string[]): Promise<SourceRange[]>
  /** Makes the source at `address` only once in the run, however many researchers want it. */
  sourceAt(address: string, make: () => Promise<Source>): Promise<Source>
  /** The run as the user sees it. What they may still add to it must be read through `Branch.record`. */
  view(): RunView
  /** May be called for every token: only some of the drafts are composed, and always the latest. */
  showDraft(compose: () => Draft): void
  announce(result: Result): void
}

/** For a node that only the graph of this kind runs. */
export function taskOf<Kind extends RunKind>({ input: { task } }: RunContext, kind: Kind): TaskOf<Kind> {
  if (task.kind !== kind) throw new Error(`This run is no ${kind}.`)
  return task as TaskOf<Kind>
}

/** The user's own sources: their files and the links that they gave, as opposed to what a search found. */
export function givenSources(run: RunContext): Source[] {
  const { documents } = run.input.reach
  return run
    .corpus()
    .sources.filter(({ via }) => via === 'link' || (documents && (via === 'folder' || via === 'dropped')))
}
