import { z } from 'zod'
import { usageSchema } from '../runs/events'
import { steeringSchema } from '../runs/prompts'
import { id, ofRun } from './parts'

const callSummarySchema = z.object({
  index: z.int(),
  kind: z.string(),
  /** The agent's pass that made it, such as `research/1/2`. */
  branch: z.string(),
  startedAt: z.string(),
  milliseconds: z.int(),
  model: z.string().nullable(),
  usage: usageSchema.nullable(),
})
export type CallSummary = z.infer<typeof callSummarySchema>

const checkpointSchema = z.object({
  id,
  at: z.string(),
  /** The nodes that run from it; a node once for each of its parallel branches. None at the end. */
  next: z.array(z.string()),
  /** The calls that those nodes made. */
  calls: z.array(callSummarySchema),
  canFork: z.boolean(),
})
export type CheckpointSummary = z.infer<typeof checkpointSchema>

const inspectionSchema = z.object({
  nodes: z.array(z.string()),
  edges: z.array(z.object({ source: z.string(), target: z.string() })),
  /** Oldest first. None where the run's record was erased along with a forgotten source. */
  checkpoints: z.array(checkpointSchema),
  /** Why the run ended, or what it is doing. */
  reasons: z.array(z.string()),
})
export type Inspection = z.infer<typeof inspectionSchema>

const passageSchema = z.object({ label: z.string(), text: z.string() })

/** Looking behind a run, and starting another from part of it. */
export const inspectorCalls = {
  inspectRun: { input: ofRun, output: inspectionSchema },
  getCall: {
    input: ofRun.extend({ index: z.int().nonnegative() }),
    output: z.object({ request: z.array(passageSchema), reply: z.array(passageSchema) }),
  },
  /** Each channel of the graph's state, as JSON. */
  getCheckpoint: { input: ofRun.extend({ checkpointId: id }), output: z.array(passageSchema) },
  /** Starts a thread that goes on from the checkpoint, or with null from the brief. The original is untouched. */
  forkRun: {
    input: ofRun.extend({ checkpointId: id.nullable(), steering: steeringSchema.optional() }),
    output: z.object({ threadId: id, runId: id }),
  },
} as const
