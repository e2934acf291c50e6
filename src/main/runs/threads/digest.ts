import { shorten } from '@shared/format/words'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Draft } from '@shared/report/schema'
import { totalsOf } from '@shared/run-outline'
import type { RunEvent } from '@shared/runs/events'
import { foldAll } from '@shared/runs/fold'
import { isFinished } from '@shared/runs/view'
import { reportOf } from '@shared/table/report'
import type { Database } from '../../store/database'
import { saveRunText } from '../../store/run-texts'
import { saveRunTotals } from '../../store/run-totals'
import { eventsAfter, outlineEvents } from '../../store/runs/events'
import { findRun } from '../../store/runs/runs'
import { findThread, nameThreadOnce } from '../../store/runs/threads'
import { indexableWords } from './words'

export const TITLE_LENGTH = 80

const CHANGES_TEXT = new Set<RunEvent['type']>([
  'started',
  'report',
  'edited',
  'edit-undone',
  'table-finished',
  'cell-corrected',
  'cell-restored',
])

/** Keeps the copies that are made of a run in step with its events, in the transaction that stores those. */
export function digest(db: Database, runId: string, events: RunEvent[]): void {
  if (events.some(({ type }) => CHANGES_TEXT.has(type))) digestText(db, runId)
  if (events.some((event) => event.type === 'status' && isFinished(event.status)))
    saveRunTotals(db, runId, totalsOf(foldAll(eventsAfter(db, runId, 0))))
}

/** Names the thread after its first report, and makes the run searchable as it reads now. */
export function digestText(db: Database, runId: string): void {
  const run = findRun(db, runId)
  if (!run) return
  const report = reportOf(foldAll(outlineEvents(db, runId)))
  if (report?.title.trim()) nameThreadOnce(db, run.threadId, shorten(report.title, TITLE_LENGTH))
  const text = { question: run.input.question, report: report ? linesOf(report).join('\n') : '' }
  saveRunText(db, runId, text, {
    title: indexableWords(findThread(db, run.threadId)?.title ?? ''),
    question: indexableWords(text.question),
    report: indexableWords(text.report),
  })
}

/** The title comes last, since a snippet that repeats it says nothing new. */
function linesOf({ title, blocks }: Draft): string[] {
  return [...blocks.flatMap((block) => [...labelsOf(block), ...sentencesOf([block]).map(textOf)]), title]
}

function labelsOf(block: Block): string[] {
  if (block.type === 'table') return block.header
  return 'text' in block ? [block.text] : []
}
