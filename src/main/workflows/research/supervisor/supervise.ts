import { z } from 'zod'
import { countOf, interleave, shorten } from '@shared/format/words'
import type { Assignment, Route, Task } from '../../../agent/assignment'
import { givenSources, type Branch, type RunContext } from '../../../agent/context'
import { readInbox } from '../../../agent/graph'
import { askForJson, roomInQuestion, SOURCES_ARE_DATA } from '../../../agent/prompting'
import { tokensToRead, wholeReadingOf } from '../../../steps/whole-documents'
import { asksAboutEveryDocument, asksForOverview } from '../../../text/questions'
import { closestTo } from '../../../text/terms'
import { fundRound, leftForResearch, RESEARCH_SHARE, slotsInRound } from '../budget'
import { topicsOf } from '../request'
import { outlineSource, sectionQueries } from '../shape/request'
import type { ResearchState, ResearchUpdate } from '../state'
import { admitTasks, audiencesOf, briefPlanner, openRoutes, taskSchema } from './routes'

const QUESTION = {
  name: 'plan',
  system: `You supervise a team of researchers working on a brief, one round at a time.

First reflect, in two sentences at most: what does the brief need that the research so far lacks? Then give this \
round's tasks, most important first, or none if the brief can be answered well.
- A task is one self-contained sub-question. Its researcher sees only that and the goal, so name the subject, and say \
which figures, dates or comparisons you need.
- "query" is its first search: three to eight keywords that a source with the answer would contain.
- Tasks must not overlap. A simple fact needs one; a comparison, one for each side.
- In later rounds, follow up only a real gap, a conflict between sources, or a lead that the findings opened. Do not \
ask again for what was looked for and not found, unless by another route. Whatever the user added comes first.

${SOURCES_ARE_DATA}

Reply in JSON: {"reflection": "…", "tasks": [{"route": "…", "question": "…", "query": "…"}]}`,
  schema: z.object({ reflection: z.string().default(''), tasks: z.array(taskSchema) }),
  wantedOutput: 2_000,
}

/** A larger folder is searched instead, unless the user asked about all of it. */
const MOST_VISITED_UNASKED = 40

interface Plan {
  /** Null where no model gave a usable plan. */
  tasks: Task[] | null
  reflection: string | null
}

/** Plans the next round, or ends the research. The model proposes tasks; the limits and the routes are code's. */
export async function supervise(
  before: ResearchState,
  run: RunContext,
): Promise<Partial<ResearchState> & Pick<ResearchState, 'assignments'>> {
  const { limits } = run
  const { reach } = run.input
  const round = before.rounds + 1
  const branch = run.branch(`supervisor/${round}`, {
    agent: 'orchestrator',
    allowance: leftForResearch(limits, before),
    capShare: RESEARCH_SHARE,
  })
  const { steering, isHurried } = await readInbox(run, branch, before.steering)
  const state = { ...before, steering }
  const routes = openRoutes(state, reach)
  const slots = slotsInRound(limits, branch.left(), state.rounds)

  const step =
    run.hasModel && routes.length > 0
      ? branch.step('plan', round === 1 ? 'Planning the research' : 'Weighing the findings')
      : null
  // A report needs something to stand on, so even a hurried run has its first round.
  const stop =
    isHurried && round > 1 ? 'Ended the research, as you asked' : slots === 0 ? describeLimit(state, run) : null
  if (stop !== null || routes.length === 0) {
    if (slots === 0 && !isHurried && state.rounds < limits.rounds) run.ranShort()
    step?.done(stop ?? '')
    return { assignments: [] }
  }

  const plan = await askForPlan(state, routes, slots, run, branch)
  const topics = [...(round === 1 ? topicsOf(state.brief) : []), ...steering.slice(before.steering.length)]
  const isUsable = plan.tasks !== null && (round > 1 || plan.tasks.length > 0)
  const corpus = run.corpus(givenSources(run))
  const whole = wholeReadingOf(run, state.brief.goal, corpus)
  const proposed = isUsable ? (plan.tasks ?? []) : tasksByTopic(topics, routes, state)
  const tasks = withUsersDocuments(proposed, state, routes, whole !== null)
  const funded = fundRound(tasks, {
    limits,
    left: branch.left(),
    roundsDone: state.rounds,
    documents: state.files.count,
    tokensToRead: whole ? tokensToRead(whole, corpus) : 0,
  })

  if (funded.length < Math.min(tasks.length, limits.researchers)) run.ranShort()
  if (funded.length > 0) step?.done(`Round ${round}: ${countOf(funded.length, 'researcher')}`, plan.reflection)
  else step?.done(tasks.length === 0 ? 'The research is complete' : describeLimit(state, run), plan.reflection)
  return {
    steering,
    rounds: round,
    spent: branch.spent(),
    assignments: assignmentsOf(funded, round, state.brief.goal, outlineSource(state.brief, run)),
  }
}

/** A round of one researcher, on the goal itself, with no model to plan it. */
export function assignOne(route: Route, state: ResearchState, { limits }: RunContext): ResearchUpdate {
  const { goal } = state.brief
  const funded = fundRound([{ route, question: goal, queries: [goal] }], {
    limits: { ...limits, rounds: 1 },
    left: leftForResearch(limits, state),
    roundsDone: 0,
    documents: state.files.count,
  })
  return { rounds: 1, assignments: assignmentsOf(funded, 1, goal) }
}

function assignmentsOf(
  funded: ReturnType<typeof fundRound>,
  round: number,
  goal: string,
  without?: string,
): Assignment[] {
  return funded.map((task, index) => ({
    ...task,
    id: `research/${round}/${index + 1}`,
    goal,
    without,
    capShare: RESEARCH_SHARE,
    seen: { addresses: [], ranges: [] },
  }))
}

async function askForPlan(
  state: ResearchState,
  routes: Route[],
  slots: number,
  run: RunContext,
  branch: Branch,
): Promise<Plan> {
  const audiences = audiencesOf(state, routes)
  const room = Math.min(roomInQuestion(branch, QUESTION), branch.left().tokens / audiences.length) - 30
  const position = `This is round ${state.rounds + 1} of at most ${run.limits.rounds}. Give at most ${countOf(slots, 'task')}.`
  const plans = await Promise.all(
    audiences.map(async (audience) => {
      const answer = await askForJson(
        branch,
        QUESTION,
        `${briefPlanner(state, audience, run, branch, room)}\n${position}`,
      )
      return answer.ok
        ? [{ ...answer.value, tasks: admitTasks(answer.value.tasks, audience.routes, state.results) }]
        : []
    }),
  )
  const usable = plans.flat()
  return {
    tasks: usable.length === 0 ? null : interleave(usable.map(({ tasks }) => tasks)),
    reflection: shorten([...new Set(usable.map(({ reflection }) => reflection))].join(' '), 700) || null,
  }
}

/** The fallback: the query is the topic, on every open route. */
function tasksByTopic(topics: string[], routes: Route[], state: ResearchState): Task[] {
  const queries = routes.includes('documents') ? topics.filter((topic) => !asksForOverview(topic)) : topics
  const question = queries.at(-1)
  if (question === undefined) return []
  return routes
    .filter((route) => route !== 'each-document')
    .map((route) => ({
      route,
      question: shorten(question, 400),
      queries: [...(state.rounds === 0 ? sectionQueries(state, route) : []), ...queries],
    }))
}

/** Whatever the model planned, the first round looks in the user's documents for what they asked, and does so first. */
function withUsersDocuments(
  proposed: Task[],
  { brief, rounds, files }: ResearchState,
  routes: Route[],
  readsWhole: boolean,
): Task[] {
  const route = readsWhole || asksAboutEveryDocument(brief.goal) ? 'each-document' : 'documents'
  const mayVisit = route === 'each-document' || files.count <= MOST_VISITED_UNASKED
  const tasks = proposed.map((task): Task => (task.route === 'each-document' && !mayVisit ? { ...task, route } : task))
  if (rounds > 0 || !routes.includes('documents')) return tasks
  const planned = tasks.find((task) => task.route === route || task.route === 'each-document')
  // A weak model may plan for a question of its own.
  const isOnTopic = planned && closestTo(topicsOf(brief).join(' '), [planned.question], 1, String).length > 0
  const first: Task =
    planned && (isOnTopic || route === 'each-document')
      ? planned
      : { route, question: brief.goal, queries: [brief.goal] }
  return [first, ...tasks.filter((task) => task !== first)]
}

function describeLimit({ rounds }: ResearchState, run: RunContext): string {
  return rounds >= run.limits.rounds
    ? `Ended the research after ${countOf(rounds, 'round')}`
    : 'Ended the research at its budget'
}
