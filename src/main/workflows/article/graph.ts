import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { z } from 'zod'
import { shorten } from '@shared/format/words'
import type { TaskResult } from '../../agent/assignment'
import type { RunContext } from '../../agent/context'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { askForJson, clip, tag } from '../../agent/prompting'
import { leftInAll, NO_SPEND, plus } from '../../agent/spend'
import { basisInReport } from '../../agent/start'
import { readAdded } from '../../steps/given-sources'
import { research } from '../../steps/researcher/research'
import { deliverDraft, takeLateMessages } from '../research/deliver'
import { earlierOf, earlierResults } from '../research/request'
import { readSources } from '../research/sources'
import { supervise } from '../research/supervisor/supervise'
import { edit } from './editor'
import { optimise } from './seo'
import { ArticleAnnotation, routeOf, type ArticleState, type ArticleUpdate } from './state'
import { write } from './writer'

/** A report's evidence as it stands or, for a topic, one round of the research graph. */
async function gather(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const brief = { goal: run.input.question, questions: [] }
  const done = (results: TaskResult[]): ArticleUpdate => ({
    brief,
    results,
    progress: {
      ...state.progress,
      isResearched: true,
      canWrite: run.hasModel && results.some(({ findings }) => findings.length > 0),
    },
  })
  if (earlierOf(run)) return done(earlierResults(run))

  await readAdded(run)
  const { files, notes } = await readSources(state, run)
  const plan = await supervise({ ...state, brief, files }, run)
  const work = await Promise.all(plan.assignments.map((assignment) => research(assignment, run)))
  return {
    ...done(work.flatMap(({ results }) => results)),
    files,
    notes,
    shortfalls: work.flatMap((part) => part.shortfalls),
    spent: work.map(({ spent }) => spent).reduce(plus, plan.spent ?? NO_SPEND),
  }
}

const QUESTION = {
  name: 'handoff',
  system: `You explain a handoff in a team that writes an article. The next step is decided. Say in one plain sentence, in \
the language of the topic, why it comes now and what it should achieve for this article.

Reply in JSON: {"why": "…"}`,
  schema: z.object({ why: z.string() }),
  wantedOutput: 600,
}

/** An explanation is the first thing to go under a tight cap. */
const CAP_SHARE = 0.5

/** Code picks who works next. The model only puts the reason into words, and can change nothing. */
async function handOff(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const { to, why: reason } = routeOf(state.progress)
  const number = state.handoffs.length + 1
  const allowance = leftInAll(run.limits, state)
  const branch = run.branch(`handoff/${number}`, {
    agent: 'orchestrator',
    allowance,
    capShare: CAP_SHARE,
    isDispensable: true,
  })
  const situation = [
    tag('topic', clip(run.input.question, 150)),
    tag('next', to),
    tag('reason', reason),
    ...(state.progress.verdict === null ? [] : [tag('editor-said', clip(state.demand, 150))]),
  ]
  const answer = to === 'finish' ? null : await askForJson(branch, QUESTION, situation.join('\n'))
  const handoff = { to, why: (answer?.ok && shorten(answer.value.why, 300)) || reason }
  run.announce({ type: 'handoff', number, handoff })
  return { handoffs: [handoff], spent: branch.spent() }
}

export const graph: GraphDefinition<'article'> = {
  version: 2,
  build,
  start: (usual, earlier) => (usual.task.fromReport ? { ...usual, basis: basisInReport(earlier, usual.reach) } : usual),
  branchesFrom: 'supervisor',
  explainEnd: ({ handoffs }) => handoffs.slice(-2).map(({ why }) => why),
}

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(ArticleAnnotation, NO_CONTEXT)
    .addNode('supervisor', withRun(handOff))
    .addNode('researcher', withRun(gather))
    .addNode('writer', withRun(write))
    .addNode('editor', withRun(edit))
    .addNode('optimise', withRun(optimise))
    .addNode('deliver', withRun(deliverOrGoOn))

    .addEdge(START, 'supervisor')
    .addConditionalEdges('supervisor', ({ handoffs }) => handoffs.at(-1)?.to ?? 'finish', {
      researcher: 'researcher',
      writer: 'writer',
      editor: 'editor',
      seo: 'optimise',
      finish: 'deliver',
    })
    .addEdge('researcher', 'supervisor')
    .addEdge('writer', 'supervisor')
    .addEdge('editor', 'supervisor')
    .addEdge('optimise', 'supervisor')
    .addConditionalEdges(
      'deliver',
      withRun((_, run) => (run.view().report ? END : 'supervisor')),
      ['supervisor', END],
    )
    .compile({ checkpointer })
}

async function deliverOrGoOn(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const { progress, seo, steering } = state
  const late = progress.draft !== null && run.hasModel ? takeLateMessages(state, run) : null
  if (!late) return deliverDraft(state, run, (progress.edit ?? progress.draft ?? 0) - 1, seo ?? undefined)
  const demand = clip(late.steering.slice(steering.length).join('\n'), 500)
  return { ...late, demand, progress: { ...progress, hasLateMessage: true, hasSeo: false } }
}
