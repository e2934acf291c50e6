import { KINDS } from '@shared/runs/tasks'
import { approvedBriefOf, isFinished } from '@shared/runs/view'
import type { Lineage } from '../../agent/context'
import type { Database } from '../../store/database'
import { searchesOfRun } from '../../store/runs/calls'
import type { Run } from '../../store/runs/runs'
import { sourcesOfRun } from '../../store/runs/sources'
import type { EventLog } from '../event-log'

const MOST_QUESTIONS = 12

/** Of the latest report among `runs`, back through the versions that it grew from. */
export function lineageOf(db: Database, log: EventLog, runs: Run[]): Lineage | null {
  const reports = runs.filter(({ graph, status }) => KINDS[graph].isReport && isFinished(status))
  const latest = reports.at(-1)
  if (!latest) return null
  const origin = reports.findLastIndex(({ id }) => log.viewOf(id).basis === null)
  const researched = reports
    .slice(Math.max(0, origin))
    .filter(({ graph }) => graph === 'research')
    .toReversed()
  const briefs = researched.flatMap(({ id }) => approvedBriefOf(log.viewOf(id)) ?? [])
  const searches = researched.flatMap(({ id }) => searchesOfRun(db, id))
  return {
    date: latest.input.date,
    writtenBy: log.viewOf(latest.id).report?.writtenBy ?? null,
    sources: sourcesOfRun(db, latest.id),
    questions: [...new Set(briefs.flatMap(({ goal, questions }) => [goal, ...questions]))].slice(0, MOST_QUESTIONS),
    searches: [...new Map(searches.map((search) => [`${search.kind} ${search.query}`, search])).values()],
  }
}
