import { z } from 'zod'
import { reachesOut } from '@shared/runs/depth'
import { briefSchema, MAX_BRIEF_QUESTIONS, MAX_QUESTION_LENGTH, type Brief } from '@shared/runs/prompts'
import type { RunContext } from '../../agent/context'
import { askForJson, clip, SOURCES_ARE_DATA, tag } from '../../agent/prompting'
import { askUser } from '../../graphs/ask-user'
import { partsOf } from '../../library/question-parts'
import { termsOf } from '../../text/terms'
import { leftForResearch, RESEARCH_SHARE } from './budget'
import { describeBrief, describeRequest, topicsOf } from './request'
import type { ResearchState, ResearchUpdate } from './state'

const QUESTION = {
  name: 'brief',
  system: `You turn a question into a research brief, which the user approves before researchers start on it.

- "goal": what the report must answer, in one to three sentences. Keep every requirement that the user stated (names, \
dates, scope, form) and add none of your own. Assume no facts.
- "questions": the separate things to find out, at most five. Each stands alone and uses the words that a source \
would use. A simple factual question needs none.

Write in the language of the user's question. If there is feedback on an earlier brief, revise that brief to follow \
all of it. ${SOURCES_ARE_DATA}

Reply in JSON: {"goal": "…", "questions": ["…"]}`,
  schema: z.object({ goal: z.string(), questions: z.array(z.string()) }),
  wantedOutput: 2_000,
}

export async function writeBrief(state: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  const inOwnWords = briefInOwnWords(state, run.input.question)
  if (run.input.depth === 'quick' || !run.hasModel) return { brief: inOwnWords }

  const { feedback } = state
  const isRevision = feedback.length > 0
  const branch = run.branch(`brief/${feedback.length}`, {
    agent: 'orchestrator',
    allowance: leftForResearch(run.limits, state),
    capShare: RESEARCH_SHARE,
  })
  const step = branch.step('write', `${isRevision ? 'Revising' : 'Drafting'} the brief`)
  const remarks = feedback.map((text) => tag('feedback', clip(text, branch.contextTokens / 16 / feedback.length)))
  const earlier = isRevision
    ? [`<earlier-brief>\n${describeBrief(state.brief, [], branch)}\n</earlier-brief>`, ...remarks]
    : []
  const answer = await askForJson(branch, QUESTION, [describeRequest(state, run, branch), ...earlier].join('\n'))

  const written = answer.ok ? briefSchema.safeParse(tidy(answer.value)).data : undefined
  if (written) step.done(`${isRevision ? 'Revised' : 'Drafted'} the brief`)
  else
    step.failed(
      isRevision ? 'Added your feedback to the brief' : 'The brief is in your own words',
      `The model could not draft one: ${answer.ok ? 'its goal was empty' : answer.problem}.`,
    )
  return { brief: written ?? inOwnWords, spent: branch.spent() }
}

export function reviewBrief({ brief, edits, feedback, files }: ResearchState, run: RunContext): ResearchUpdate {
  if (run.input.depth === 'quick') return { isApproved: true }
  // Without a model no query can derive from a document, so there is nothing to allow.
  const offersSharing = run.hasModel && files.count > 0 && reachesOut(run.input.reach)
  const reply = askUser({ kind: 'brief', id: `brief/${feedback.length}`, brief, offersSharing, estimate: run.estimate })
  if (reply.kind !== 'feedback' && reply.kind !== 'approve') return { isApproved: true }
  const left = reply.brief ?? brief
  const edited = { brief: left, edits: [...edits, ...topicsOf(left).filter((part) => !topicsOf(brief).includes(part))] }
  if (reply.kind === 'feedback') return { ...edited, feedback: [reply.text] }
  return { ...edited, isApproved: true, shareDocuments: reply.shareDocuments }
}

/** The question is the goal. Each part of a long one, and each piece of feedback, is a thing to look for. */
function briefInOwnWords({ brief, clarification, feedback }: ResearchState, question: string): Brief {
  const latest = feedback.at(-1)
  if (latest !== undefined)
    return tidy({ ...brief, questions: [...brief.questions, latest].slice(-MAX_BRIEF_QUESTIONS) })
  const goal = clarification === null ? question : withClarification(question, clarification)
  const parts = partsOf(goal)
  return tidy({ goal, questions: parts.length > 1 ? parts : [] })
}

function withClarification(question: string, answer: string): string {
  const answered = new Set(termsOf(answer).map(({ stem }) => stem))
  const addsNothing = termsOf(question).every(({ stem }) => answered.has(stem))
  return addsNothing ? answer : `${question.replace(/[\s.?!]+$/, '')}: ${answer}`
}

function tidy({ goal, questions }: Brief): Brief {
  const distinct = new Set(questions.map((question) => question.trim()).filter(Boolean))
  return { goal: goal.slice(0, MAX_QUESTION_LENGTH), questions: [...distinct].slice(0, MAX_BRIEF_QUESTIONS) }
}
