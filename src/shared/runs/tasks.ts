import { z } from 'zod'
import { articleKind } from '../article/kind'
import { askKind } from '../ask/kind'
import { auditKind } from '../audit/kind'
import { refreshKind } from '../refresh/kind'
import { researchKind } from '../research/kind'
import { tableKind } from '../table/kind'
import type { KindFacts } from './kind'

/** Every kind of run, in the order of `--help`. Each has its graph in the folder of its name in `main/workflows/`. */
const LISTED = [researchKind, askKind, articleKind, tableKind, auditKind, refreshKind]

type TaskSchema = (typeof LISTED)[number]['task']

/** What a run is to do with its question. */
export const taskSchema = z.discriminatedUnion('kind', LISTED.map(({ task }) => task) as [TaskSchema, ...TaskSchema[]])
export type RunTask = z.infer<typeof taskSchema>
export type RunKind = RunTask['kind']
export type TaskOf<Kind extends RunKind> = Extract<RunTask, { kind: Kind }>

export const RUN_KINDS: RunKind[] = LISTED.map(({ task }) => task.shape.kind.value)
export const runKindSchema = z.literal(RUN_KINDS)

export const KINDS = Object.fromEntries(
  LISTED.map((kind): [RunKind, KindFacts] => [kind.task.shape.kind.value, kind]),
) as Record<RunKind, KindFacts>

export const RESEARCH: RunTask = { kind: 'research' }

type KindWithOptions = { [Kind in RunKind]: keyof TaskOf<Kind> extends 'kind' ? never : Kind }[RunKind]

/** A client's ways to start runs. It must have one for each kind whose task has options, since no default can set them. */
export type Starters<Starter> = Record<KindWithOptions, Starter> & Partial<Record<RunKind, Starter>>
