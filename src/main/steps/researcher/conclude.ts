import { shorten } from '@shared/format/words'
import type { Assignment } from '../../agent/assignment'
import type { Asker } from '../../agent/context'
import { CONCLUDE, type Conclusion } from '../../agent/findings'
import type { NumberedPassages } from '../../agent/numbered-passages'
import { askForJson, clip, roomInQuestion, tag, type JsonAnswer } from '../../agent/prompting'
import { estimateTokens } from '../../models/tokens'

const TASK_TOKENS = 300

export function describeTask({ goal, question }: Assignment): string {
  const own = tag('your-question', clip(question, TASK_TOKENS))
  return goal === question ? own : `${tag('goal', clip(goal, TASK_TOKENS))}\n${own}`
}

/** The call without tools that ends a researcher's work. */
export async function conclude(
  asker: Asker,
  assignment: Assignment,
  numbered: NumberedPassages,
): Promise<JsonAnswer<Conclusion>> {
  const task = `${describeTask(assignment)}\n${describeRecorded(numbered)}`
  const room = roomInQuestion(asker, CONCLUDE)
  const passages = numbered.review(room - estimateTokens(task) - 5)
  // A model that is shown nothing finds nothing, which must not be taken for there being nothing.
  if (passages === '') return { ok: false, problem: 'there was no room to show it a passage' }
  return askForJson(asker, CONCLUDE, clip(`${task}\n${passages}`, room - 2))
}

/** What concluding would cost now, before any passage that the model has yet to digest. */
export function costOfConcluding(assignment: Assignment, numbered: NumberedPassages): number {
  return (
    estimateTokens(CONCLUDE.system + describeTask(assignment) + describeRecorded(numbered) + numbered.review(0)) + 200
  )
}

export function describeRecorded({ recorded }: NumberedPassages): string {
  const lines = recorded.map(({ sentences, note }) => `${sentences.slice(0, 12).join(', ')}: ${shorten(note, 200)}`)
  return lines.length === 0 ? '' : tag('recorded-so-far', lines.join('\n'))
}
