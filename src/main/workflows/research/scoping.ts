import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { splitSentences } from '@shared/report/split-sentences'
import { reachesOut } from '@shared/runs/depth'
import { briefSchema, MAX_BRIEF_QUESTIONS, MAX_QUESTION_LENGTH, type Brief, type Prompt } from '@shared/runs/prompts'
import type { Branch, RunContext } from '../../agent/context'
import { askUser } from '../../agent/graph'
import { askForJson, clip, SOURCES_ARE_DATA, tag, type JsonAnswer } from '../../agent/prompting'
import { NO_SPEND, plus, times, type Spend } from '../../agent/spend'
import { shapedLike } from '../../text/shaped-like'
import { isVague } from '../../text/questions'
import { termsOf } from '../../text/terms'
import { leftForResearch, RESEARCH_SHARE } from './budget'
import { describeBrief, describeRequest, topicsOf } from './request'
import { describeOutline, hasPrivateOutline } from './shape/request'
import type { ResearchState, ResearchUpdate } from './state'

const BRIEF_QUESTION = {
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
  const { shape } = state.brief
  const { question } = run.input
  // The words that named the outline's document are nothing to search for.
  const subject = (shape?.outline?.from?.isDocument && shapedLike(question)?.rest) || question
  const inOwnWords = { ...briefInOwnWords(state, subject), ...(shape && { shape }) }
  if (run.input.depth === 'quick' || !run.hasModel) return { brief: inOwnWords }

  const { feedback } = state
  const shown = promptsOf(run).find(({ id }) => id === `brief/${feedback.length}`)
  if (shown?.kind === 'brief') return { brief: shown.brief }
  const isRevision = feedback.length > 0
  const branch = briefBranch(state, run, leftForResearch(run.limits, state))
  const step = branch.step('write', `${isRevision ? 'Revising' : 'Drafting'} the brief`)
  const answer = await askForBrief(state, run, branch)

  const written = answer.ok ? briefSchema.safeParse(tidy(answer.value)).data : undefined
  if (written) step.done(`${isRevision ? 'Revised' : 'Drafted'} the brief`)
  else
    step.failed(
      isRevision ? 'Added your feedback to the brief' : 'The brief is in your own words',
      `The model could not draft one: ${answer.ok ? 'its goal was empty' : answer.problem}.`,
    )
  return { brief: { ...inOwnWords, ...written }, spent: branch.spent() }
}

function briefBranch({ feedback }: ResearchState, run: RunContext, allowance: Spend): Branch {
  return run.branch(`brief/${feedback.length}`, { agent: 'orchestrator', allowance, capShare: RESEARCH_SHARE })
}

function askForBrief(state: ResearchState, run: RunContext, branch: Branch): Promise<JsonAnswer<Brief>> {
  const { brief, feedback } = state
  const remarks = feedback.map((text) => tag('feedback', clip(text, branch.contextTokens / 16 / feedback.length)))
  const earlier =
    feedback.length > 0 ? [`<earlier-brief>\n${describeBrief(brief, [], branch)}\n</earlier-brief>`, ...remarks] : []
  // Web queries derive from the brief.
  const outline = hasPrivateOutline(state) && reachesOut(run.input.reach) ? [] : describeOutline(brief.shape, branch)
  return askForJson(branch, BRIEF_QUESTION, [describeRequest(state, run, branch), ...outline, ...earlier].join('\n'))
}

export function reviewBrief({ brief, edits, feedback, files }: ResearchState, run: RunContext): ResearchUpdate {
  if (run.input.depth === 'quick') return { isApproved: true }
  // Without a model no query can derive from a document, so there is nothing to allow.
  const offersSharing =
    run.hasModel && (files.count > 0 || hasPrivateOutline({ brief, files })) && reachesOut(run.input.reach)
  const reply = askUser({ kind: 'brief', id: `brief/${feedback.length}`, brief, offersSharing, estimate: run.estimate })
  if (reply.kind !== 'feedback' && reply.kind !== 'approve') return { isApproved: true }
  // A reply that says nothing of the shape keeps it.
  const left = { ...brief, ...reply.brief }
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

const CLARIFY_QUESTION = {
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
  const [asked] = promptsOf(run)
  if (asked) return { clarifyingQuestion: asked.kind === 'clarify' ? asked.question : null }
  const allowance = leftForResearch(run.limits, state)
  const branch = run.branch('clarify', { agent: 'orchestrator', allowance, capShare: RESEARCH_SHARE })
  const step = run.hasModel ? branch.step('check', 'Reading your question') : null
  const seemsVague = isVague(run.input.question)
  // Most questions are clear, so the brief is asked for at the same time. `writeBrief` finds the reply in the journal.
  const early = run.input.depth === 'quick' || seemsVague ? null : briefBranch(state, run, times(allowance, 0.5))
  const [answer] = await Promise.all([
    askForJson(branch, CLARIFY_QUESTION, describeRequest(state, run, branch)),
    early && askForBrief(state, run, early),
  ])
  const question = shorten(answer.ok ? (answer.value.question ?? '') : seemsVague ? FALLBACK_QUESTION : '', 600)
  step?.done(question === '' ? 'The question is clear' : 'One thing needs clearing up')
  // `writeBrief` counts a reply that it uses.
  const unused = early && question !== '' ? early.spent() : NO_SPEND
  return { clarifyingQuestion: question || null, spent: plus(branch.spent(), unused) }
}

export function awaitClarification({ clarifyingQuestion: question }: ResearchState): ResearchUpdate {
  if (question === null) return {}
  const reply = askUser({ kind: 'clarify', id: 'clarify', question })
  return { clarification: reply.kind === 'answer' ? reply.text : null }
}

const QUESTION_WORD = /(?:what|when|where|which|who|whom|whose|why|how)\b/i
const JOINT = new RegExp(String.raw`;\s+(?:and\s+)?|,\s+and\s+(?=${QUESTION_WORD.source})`, 'i')
const POINTS_BACK = /\b(?:it|its|they|them|their|he|him|his|she|her|this|that|these|those)\b/i

/** The things that a question asks, each of which can be searched for alone. */
export function partsOf(question: string): string[] {
  return splitSentences(question)
    .map(({ start, end }) => question.slice(start, end))
    .filter((sentence) => termsOf(sentence).length >= 2)
    .flatMap(clausesOf)
}

function clausesOf(sentence: string): string[] {
  const clauses = sentence.split(JOINT)
  const leansOnAnother = clauses.slice(1).some((clause) => POINTS_BACK.test(clause)) || !clauses.every(hasSubject)
  if (clauses.length === 1 || leansOnAnother) return [sentence]
  return clauses.map((clause) => {
    const capitalised = clause.replace(/^\p{Ll}+\b/u, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    return isQuestion(clause) ? capitalised.replace(/[.?]*$/, '?') : capitalised
  })
}

/** "When is Easter" has one, but "how much was saved" takes its subject from the clause before. */
function hasSubject(clause: string): boolean {
  const terms = termsOf(clause)
  return terms.length >= 2 || (isQuestion(clause) && terms.some(({ isName }) => isName))
}

function isQuestion(clause: string): boolean {
  return clause.search(QUESTION_WORD) === 0
}

/** A run that is started again has asked these already, and the user's replies to them stand. */
function promptsOf(run: RunContext): Prompt[] {
  return run.view().timeline.flatMap((entry) => (entry.type === 'prompt' ? entry.prompt : []))
}
