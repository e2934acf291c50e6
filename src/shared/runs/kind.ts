import { z } from 'zod'

/** What every process knows of a kind of run. */
export interface KindFacts {
  /** In the composer's menu. */
  label: string
  meaning: string
  /** Its status while it runs. */
  working: string
  /** "How this was …" */
  worked: string
  /** "You stopped this …" */
  noun: string
  /** Follow-ups build on what it delivers. */
  isReport: boolean
  /** One exchange of a conversation, which is shown briefly. */
  isTurn: boolean
  /** It reads what the user types while it runs. */
  takesSteering: boolean
}

export interface Kind<Task extends z.ZodObject> extends KindFacts {
  task: Task
}

const USUAL = {
  working: 'Researching',
  worked: 'researched',
  noun: 'research',
  isReport: false,
  isTurn: false,
  takesSteering: false,
}

export function defineKind<Task extends z.ZodObject>(
  kind: { task: Task } & Pick<KindFacts, 'label' | 'meaning'> & Partial<KindFacts>,
): Kind<Task> {
  return { ...USUAL, ...kind }
}

/**
 * A kind that takes only a question and sources, and delivers a report.
 * @public The recipe in docs/architecture.md starts here.
 */
export function plainKind<const Name extends string>(
  name: Name,
  label: string,
  meaning: string,
): Kind<z.ZodObject<{ kind: z.ZodLiteral<Name> }>> {
  return defineKind({ task: z.object({ kind: z.literal(name) }), label, meaning, isReport: true })
}
