import type { Brief } from '@shared/prompts'
import { takeWithin } from '../../models/tokens'
import type { RunContext } from '../context'
import { asData, clip, tag } from '../prompting'
import type { ResearchState } from './state'

/** What the user asked, and of which files, in at most about half of the context. */
export function describeRequest(state: ResearchState, run: RunContext): string {
  const eighth = Math.floor(run.contextTokens / 8)
  const names = takeWithin(state.files.someNames, eighth / 2, (name) => name)
  const more = state.files.count > names.length ? `\n… and ${state.files.count - names.length} more` : ''
  return [
    `Today is ${run.input.date}.`,
    `<files>\n${asData(names.join('\n'))}${more}\n</files>`,
    tag('question', clip(run.input.question, eighth * 2)),
    ...(state.clarification === null
      ? []
      : [
          tag('you-asked', state.clarifyingQuestion ?? ''),
          tag('user-answered', clip(state.clarification, eighth / 2)),
        ]),
  ].join('\n')
}

/** In at most about a quarter of the context. */
export function describeBrief({ goal, questions }: Brief, run: RunContext): string {
  const eighth = Math.floor(run.contextTokens / 8)
  const parts = questions.map((question) => tag('find-out', clip(question, eighth / questions.length)))
  return [tag('goal', clip(goal, eighth)), ...parts].join('\n')
}

/** What to search for. A goal without questions is its own. */
export function topicsOf({ goal, questions }: Brief): string[] {
  return [...new Set([...questions, goal])]
}
