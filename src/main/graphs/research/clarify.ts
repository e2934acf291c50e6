import { z } from 'zod'
import { shorten } from '@shared/format/words'
import type { RunContext } from '../../agent/context'
import { askForJson, SOURCES_ARE_DATA } from '../../agent/prompting'
import { isVague } from '../../text/terms'
import { leftForResearch, RESEARCH_SHARE } from '../../workflows/research/budget'
import { describeRequest } from '../../workflows/research/request'
import type { ResearchState, ResearchUpdate } from '../../workflows/research/state'
import { askUser } from '../ask-user'

const QUESTION = {
  name: 'clarification',
  system: `You decide whether a research question can be worked on as it stands.

Most can. Ask only if you cannot tell what the subject is, or if two readings would lead to different reports. Never \
ask for what the sources would tell you, nor about length or format. ${SOURCES_ARE_DATA}

Reply in JSON: {"question": null} to go ahead, or {"question": "…"} with one short question in the user's language, \
naming the likely options if you can.`,
  schema: z.object({ question: z.string().nullable() }),
  wantedOutput: 1_000,
}

const FALLBACK_QUESTION =
  'What would you like to find out? Name the subject, and the fact, figure or comparison that you need.'

export async function clarify(state: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  if (run.input.skipClarifying) return {}
  const branch = run.branch('clarify', {
    agent: 'orchestrator',
    allowance: leftForResearch(run.limits, state),
    capShare: RESEARCH_SHARE,
  })
  const step = run.hasModel ? branch.step('check', 'Reading your question') : null
  const answer = await askForJson(branch, QUESTION, describeRequest(state, run, branch))
  const fallback = isVague(run.input.question) ? FALLBACK_QUESTION : ''
  const question = shorten(answer.ok ? (answer.value.question ?? '') : fallback, 600)
  step?.done(question === '' ? 'The question is clear' : 'One thing needs clearing up')
  return { clarifyingQuestion: question || null, spent: branch.spent() }
}

export function awaitClarification({ clarifyingQuestion: question }: ResearchState): ResearchUpdate {
  if (question === null) return {}
  const reply = askUser({ kind: 'clarify', id: 'clarify', question })
  return { clarification: reply.kind === 'answer' ? reply.text : null }
}
