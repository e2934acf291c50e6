import { z } from 'zod'
import type { Thread } from '@shared/contract/threads'
import { RUN_KINDS, type RunKind, type RunTask, type Starters } from '@shared/runs/tasks'
import { articleIntent, publishIntent } from '../article/intents'
import { askIntent } from '../ask/intent'
import { auditIntent } from '../audit/intent'
import { refreshIntent } from '../refresh/intent'
import { furtherIntent, researchIntent, reviseIntent, writeUpIntent } from '../research/intents'
import { tableIntent } from '../table/intent'
import { intentFor, type IntentRules } from './intent-rules'
import type { Unsent } from './unsent-store'

/** In the order of the menu. A kind that is not here comes last, with the usual rules. */
const LISTED = {
  ask: askIntent,
  research: researchIntent,
  article: articleIntent,
  table: tableIntent,
  audit: auditIntent,
  further: furtherIntent,
  revise: reviseIntent,
  publish: publishIntent,
  refresh: refreshIntent,
  writeUp: writeUpIntent,
} satisfies Starters<IntentRules> & Record<string, IntentRules>

/** What the user wants done with what they type. */
export type Intent = RunKind | keyof typeof LISTED

const PLAIN = RUN_KINDS.filter((kind) => !(kind in LISTED)).map((kind) => [kind, intentFor(kind)] as const)

export const INTENTS = { ...LISTED, ...Object.fromEntries(PLAIN) } as Record<Intent, IntentRules>

export const intentSchema = z.enum(Object.keys(INTENTS) as Intent[])

export const NEEDS_A_MODEL = 'This takes a model. Choose one in Settings.'

/** The user's choice. Otherwise a thread begins with research, and goes on with questions about it. */
export function intentOf({ intent }: Unsent, thread: Pick<Thread, 'hasResult' | 'task'> | null): Intent {
  if (intent !== null || thread === null) return intent ?? 'research'
  return thread.hasResult ? 'ask' : thread.task.kind
}

export function intentBehind(task: RunTask): Intent {
  return intentSchema.options.find((intent) => INTENTS[intent].made?.(task)) ?? task.kind
}
