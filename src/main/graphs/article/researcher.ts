import type { TaskResult } from '../../agent/assignment'
import type { RunContext } from '../../agent/context'
import { NO_SPEND, plus } from '../../agent/spend'
import { readAdded } from '../../steps/given-sources'
import { research } from '../../steps/researcher/research'
import type { ArticleState, ArticleUpdate } from '../../workflows/article/state'
import { readSources } from '../../workflows/research/sources'
import { supervise } from '../../workflows/research/supervisor/supervise'
import { earlierOf, earlierResults } from '../research/earlier'

/** A report's evidence as it stands or, for a topic, one round of the research graph. */
export async function gather(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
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
  const { files, notes, shortfalls } = await readSources(state, run)
  const plan = await supervise({ ...state, brief, files }, run)
  const work = await Promise.all(plan.assignments.map((assignment) => research(assignment, run)))
  return {
    ...done(work.flatMap(({ results }) => results)),
    files,
    notes,
    shortfalls: [...shortfalls, ...work.flatMap((part) => part.shortfalls)],
    spent: work.map(({ spent }) => spent).reduce(plus, plan.spent ?? NO_SPEND),
  }
}
