import { shorten } from '@shared/format/words'
import type { Reach } from '@shared/runs/depth'
import { isOutward, ROUTES, type Route, type Task } from '../../../agent/assignment'
import { bare } from '../../../text/folding'
import type { ResearchState } from '../state'

const LONGEST_QUESTION = 400
const LONGEST_QUERY = 300

/** A planner that sees what the user's documents say may not write what leaves the machine, unless they allowed it. */
export interface Audience {
  routes: Route[]
  seesDocuments: boolean
}

export interface ProposedTask {
  route: string
  question: string
  query: string
}

/** The routes that have anything behind them. */
export function openRoutes({ files, results }: Pick<ResearchState, 'files' | 'results'>, reach: Reach): Route[] {
  return ROUTES.filter((route) => {
    const earlier = results.filter((result) => result.route === route)
    return isOutward(route)
      ? reach[route] && !(earlier.length > 0 && earlier.every(({ isUnreachable }) => isUnreachable))
      : files.count > 0
  })
}

export function audiencesOf(state: Pick<ResearchState, 'results' | 'shareDocuments'>, routes: Route[]): Audience[] {
  const [outward, inward] = [routes.filter(isOutward), routes.filter((route) => !isOutward(route))]
  if (state.shareDocuments || outward.length === 0) return [{ routes, seesDocuments: true }]
  // With no files there may still be the results of the user's tools, from the report that this run builds on.
  if (inward.length === 0) return [{ routes, seesDocuments: state.results.every(({ route }) => isOutward(route)) }]
  // Before anything has been read there is nothing to keep apart.
  if (state.results.length === 0) return [{ routes, seesDocuments: false }]
  return [
    { routes: inward, seesDocuments: true },
    { routes: outward, seesDocuments: false },
  ]
}

/** Drops a task with an unknown route, and one already done. One with a closed route takes the first that is open. */
export function admitTasks(proposed: ProposedTask[], routes: Route[], done: Task[]): Task[] {
  const keyOf = ({ route, question, queries }: Task): string => `${route} ${bare(question)} ${bare(queries.join())}`
  const taken = new Set(done.map(keyOf))
  return proposed.flatMap(({ route: wanted, question, query }): Task[] => {
    const known = ROUTES.find((route) => route === wanted.trim().toLowerCase())
    const route =
      known &&
      (routes.includes(known) ? known : (routes.find((open) => isOutward(open) === isOutward(known)) ?? routes[0]))
    if (!route || (question + query).trim() === '') return []
    const task = {
      route,
      question: shorten(question.trim() || query, LONGEST_QUESTION),
      queries: [shorten(query.trim() || question, LONGEST_QUERY)],
    }
    if (taken.has(keyOf(task))) return []
    taken.add(keyOf(task))
    return [task]
  })
}
