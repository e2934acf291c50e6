import { z } from 'zod'
import type { Handoff } from '../article/kind'
import type { Turn } from '../ask/kind'
import type { Refresh } from '../refresh/schema'
import type { Critique, Draft, Report } from '../report/schema'
import type { Shape } from '../research/shape'
import type { TableLog } from '../table/view'
import { CAP_STEP_ID } from './cap'
import type { Depth, Reach } from './depth'
import { agentSchema, usageSchema, type Problem, type RunStatus, type Silence, type Step } from './events'
import type { Brief, Prompt, Reply } from './prompts'
import { RESEARCH, type RunTask } from './tasks'

export interface StepEntry {
  type: 'step'
  step: Step
  progress: { done: number; total: number } | null
}

export interface PromptEntry {
  type: 'prompt'
  prompt: Prompt
  reply: Reply | null
}

export interface SteeringEntry {
  type: 'steering'
  text: string
}

export type TimelineEntry = StepEntry | PromptEntry | SteeringEntry

export interface DraftEntry {
  number: number
  draft: Draft
  /** Null until the critic has read it, and where there was no critic. */
  critique: Critique | null
}

/** What made one version of a report. */
export interface ReportEdit {
  /** Null for typing. */
  label: string | null
  /** When it began. */
  at: string
  before: Report
}

export const metricsSchema = usageSchema.extend({
  modelCalls: z.int(),
  /** Time spent working, without the time spent waiting for the user or closed. */
  seconds: z.number(),
})
export type Metrics = z.infer<typeof metricsSchema>

/** What one agent has used of one model. */
export const usageLineSchema = usageSchema.extend({
  agent: agentSchema,
  model: z.string(),
  attempts: z.int(),
  failures: z.int(),
  milliseconds: z.int(),
})
export type UsageLine = z.infer<typeof usageLineSchema>

/** A run as the window and the terminal show it: the fold of its messages. */
export interface RunView {
  seq: number
  /** When the latest stored event happened. */
  at: string | null
  task: RunTask
  /** The report that the run builds on. */
  basis: { question: string; goal: string; report: Draft } | null
  question: string
  folder: string | null
  picked: string[] | null
  files: string[]
  depth: Depth
  reach: Reach
  acceptScore: number
  status: RunStatus
  problem: Problem | null
  timeline: TimelineEntry[]
  /** The user has asked for the report now. */
  isHurried: boolean
  /** What the writer has written so far of the draft that it is working on. */
  draft: Draft | null
  /** Of a model call that the run is waiting for. */
  silence: Silence | null
  /** The checked drafts, in order. */
  drafts: DraftEntry[]
  /** With the user's edits. */
  report: Report | null
  /** The user's edits, oldest first. The first one's `before` is the report as it was delivered. */
  edits: ReportEdit[]
  /** Names the latest edit or undoing. A verdict that arrives does not change it. */
  revision: string
  /** An article's. */
  handoffs: Handoff[]
  /** A finished turn of Ask's. */
  turn: Turn | null
  /** An evidence table's, to be read with `tableOf`. */
  table: TableLog | null
  /** How a refresh's report differs from its basis. */
  refresh: Refresh | null
  metrics: Metrics
  usage: UsageLine[]
}

export const EMPTY_RUN: RunView = {
  seq: 0,
  at: null,
  task: RESEARCH,
  basis: null,
  question: '',
  folder: null,
  picked: null,
  files: [],
  depth: 'standard',
  acceptScore: 0,
  reach: { documents: true, web: false, scholarly: false },
  status: 'running',
  problem: null,
  timeline: [],
  isHurried: false,
  draft: null,
  silence: null,
  drafts: [],
  report: null,
  edits: [],
  revision: '',
  handoffs: [],
  turn: null,
  table: null,
  refresh: null,
  metrics: { modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, seconds: 0 },
  usage: [],
}

/** What the run is waiting for the user to answer, if anything. */
export function openPromptOf(view: RunView): Prompt | null {
  const entry = view.timeline.findLast((candidate) => candidate.type === 'prompt')
  return view.status === 'waiting' && entry?.reply === null ? entry.prompt : null
}

export function approvedBriefOf({ timeline }: RunView): Brief | null {
  const approved = timeline.flatMap((entry) =>
    entry.type === 'prompt' && entry.reply?.kind === 'approve' ? entry.reply.brief : [],
  )
  return approved.at(-1) ?? null
}

/** A draft as the user left it, if it was the report before another was chosen. */
export function editedDraft({ edits }: Pick<RunView, 'edits'>, number: number): Report | undefined {
  return edits.findLast(({ before }) => before.draftNumber === number)?.before
}

/** Whether the user has changed the text that the report had after `count` edits. Choosing another draft is no change. */
export function isEdited({ report, edits }: Pick<RunView, 'report' | 'edits'>, count: number = edits.length): boolean {
  const drafts = [...edits.map(({ before }) => before), report].map((version) => version?.draftNumber)
  const isWithinShown = (_: unknown, at: number): boolean =>
    drafts[at] === drafts[count] && drafts[at + 1] === drafts[count]
  return !report?.audit && edits.slice(0, count).some(isWithinShown)
}

/** The form that the user chose for a research run's report. */
export function shapeOf(view: RunView): Shape | undefined {
  return approvedBriefOf(view)?.shape ?? (view.task.kind === 'research' ? view.task.shape : undefined)
}

/** Whether the step is a researcher, whose lane is the steps under it. */
export function isResearcher({ agent, parent }: Step): boolean {
  return parent === null && (agent === 'web' || agent === 'analyst')
}

export function wasCapped({ timeline }: RunView): boolean {
  return timeline.some((entry) => entry.type === 'step' && entry.step.id === CAP_STEP_ID)
}

export function isFinished(status: RunStatus): boolean {
  return status === 'completed' || status === 'partial'
}

/** Stopped short, and able to go on from where it stopped. */
export function isStopped(status: RunStatus): boolean {
  return status === 'interrupted' || status === 'cancelled' || status === 'failed'
}

/** Held up by its models, as opposed to cut off by a crash or a quit. */
export function isPaused({ status, problem }: Pick<RunView, 'status' | 'problem'>): boolean {
  return status === 'interrupted' && problem?.cause === 'model'
}

/** A run that is at work is not silent for this long. */
const LONGEST_SILENCE_MS = 3_600_000

/** What a gap between events adds to a run's time: nothing where the machine slept, or its clock was changed. */
export function secondsOfWork(gapMs: number): number {
  return gapMs > 0 && gapMs < LONGEST_SILENCE_MS ? gapMs / 1000 : 0
}

/** The fold counts time up to the latest event. A running run has also worked since then. */
export function metricsAt({ metrics, status, at }: RunView, now: number): Metrics {
  if (status !== 'running' || at === null) return metrics
  return { ...metrics, seconds: metrics.seconds + secondsOfWork(now - Date.parse(at)) }
}
