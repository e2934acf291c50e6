import { asData } from '@shared/format/escaping'
import { reachesOut } from '@shared/runs/depth'
import type { Brief } from '@shared/runs/prompts'
import type { Asker, RunContext } from '../../agent/context'
import { clip, tag } from '../../agent/prompting'
import { earlierOf } from '../../graphs/research/earlier'
import { takeWithin } from '../../models/tokens'
import type { ResearchState } from './state'

const NAMES_TOKENS = 400

/** What the user asked, and of which sources, in at most about half of the context. */
export function describeRequest(state: ResearchState, run: RunContext, asker: Asker): string {
  const { date, question, reach } = run.input
  const eighth = eighthOf(asker)
  const earlier = earlierOf(run)
  return [
    `Today is ${date}.`,
    ...(reachesOut(reach) ? ['The web will be searched.'] : []),
    // Web queries derive from the brief, so nothing of the user's files may shape it.
    ...(state.files.count === 0 ? [] : [describeFiles(state.files, !reachesOut(reach), asker)]),
    ...(earlier ? [tag('follows-up-a-report-on', clip(earlier.question, eighth / 2))] : []),
    tag('question', clip(question, eighth * 2)),
    ...(state.clarification === null
      ? []
      : [
          tag('you-asked', state.clarifyingQuestion ?? ''),
          tag('user-answered', clip(state.clarification, eighth / 2)),
        ]),
  ].join('\n')
}

export function describeFiles({ count, someNames }: ResearchState['files'], withNames: boolean, asker: Asker): string {
  const names = withNames ? takeWithin(someNames, Math.min(NAMES_TOKENS, eighthOf(asker) / 2), (name) => name) : []
  const list = names.length === 0 ? '' : `\n${asData(names.join('\n'))}${names.length < count ? '\n…' : ''}\n`
  return `<users-files count="${count}">${list}</users-files>`
}

/** In at most about a third of the context. */
export function describeBrief({ goal, questions }: Brief, steering: string[], asker: Asker): string {
  const eighth = eighthOf(asker)
  return [
    tag('goal', clip(goal, eighth)),
    ...questions.map((question) => tag('find-out', clip(question, eighth / questions.length))),
    ...steering.map((text) => tag('user-added', clip(text, eighth / 2 / steering.length))),
  ].join('\n')
}

/** All that the user has typed. The brief is a model's, so its figures are not given and its addresses not fetched. */
export function usersOwnWords({ clarification, feedback, edits, steering }: ResearchState, run: RunContext): string[] {
  return [earlierOf(run)?.question ?? '', run.input.question, clarification ?? '', ...feedback, ...edits, ...steering]
}

/** What to search for. A goal without questions is its own. */
export function topicsOf({ goal, questions }: Brief): string[] {
  return [...new Set([...questions, goal])]
}

function eighthOf({ contextTokens }: Asker): number {
  return Math.floor(contextTokens / 8)
}
