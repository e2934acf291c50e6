import { setImmediate } from 'node:timers/promises'
import { shorten } from '@shared/format/words'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Draft } from '@shared/report/schema'
import type { RunEvent } from '@shared/runs/events'
import { foldAll, totalsOf } from '@shared/runs/fold'
import { isFinished } from '@shared/runs/view'
import { reportOf } from '@shared/table/report'
import { saveCitedSentences } from '../../store/cited-sentences'
import { write, type Database } from '../../store/database'
import { eventsAfter, outlineEvents } from '../../store/runs/events'
import { findRun, saveRunTotals } from '../../store/runs/runs'
import {
  deleteRunText,
  findThread,
  idsOfRunsWithoutText,
  listThreads,
  nameThreadOnce,
  saveRunText,
} from '../../store/runs/threads'
import { wordsOf } from '../../text/terms'
import { citedSentencesOf } from '../notes/cited-sentences'

export const TITLE_LENGTH = 80

const BRANCH = /^Branch (\d+): /

/** It is numbered, since a branch's report may get the same title as the original's. */
export function branchTitle(db: Database, subject: string): string {
  const numbers = listThreads(db).flatMap(({ title }) => BRANCH.exec(title)?.[1] ?? [])
  return shorten(`Branch ${Math.max(0, ...numbers.map(Number)) + 1}: ${subject.replace(BRANCH, '')}`, TITLE_LENGTH)
}

const CHANGES_TEXT = new Set<RunEvent['type']>([
  'started',
  'report',
  'edited',
  'edit-undone',
  'table-finished',
  'cell-corrected',
  'cell-restored',
])

/** Updates a run's totals, search text and thread title from its events, in the transaction that stores them. */
export function digest(db: Database, runId: string, events: RunEvent[]): void {
  if (events.some(({ type }) => CHANGES_TEXT.has(type))) digestText(db, runId)
  // These come at every pause in typing, so the next search indexes the run again.
  if (events.some(({ type }) => type === 'report-changed' || type === 'report-checked')) deleteRunText(db, runId)
  if (events.some((event) => event.type === 'status' && isFinished(event.status)))
    saveRunTotals(db, runId, totalsOf(foldAll(eventsAfter(db, runId, 0))))
}

/** Names the thread after its first report, and makes the run searchable as it reads now. */
export function digestText(db: Database, runId: string): void {
  const run = findRun(db, runId)
  if (!run) return
  const report = reportOf(foldAll(outlineEvents(db, runId)))
  const branch = BRANCH.exec(findThread(db, run.threadId)?.title ?? '')?.[0] ?? ''
  if (report?.title.trim())
    nameThreadOnce(db, run.threadId, shorten(branch + report.title.replace(BRANCH, ''), TITLE_LENGTH))
  const text = { question: run.input.question, report: report ? linesOf(report).join('\n') : '' }
  saveRunText(db, runId, text, {
    title: indexableWords(findThread(db, run.threadId)?.title ?? ''),
    question: indexableWords(text.question),
    report: indexableWords(text.report),
  })
  if (report) saveCitedSentences(db, 'run', runId, citedSentencesOf(report))
}

/** Indexes the runs that were just edited, or stored by an earlier version: all of them, or one project's. */
export async function indexMissingRuns(db: Database, projectId?: string | null): Promise<void> {
  for (const runId of idsOfRunsWithoutText(db, projectId)) {
    write(db, () => digestText(db, runId))
    await setImmediate()
  }
}

/** The title comes last, since a snippet that repeats it says nothing new. */
function linesOf({ title, blocks }: Draft): string[] {
  return [...blocks.flatMap((block) => [...labelsOf(block), ...sentencesOf([block]).map(textOf)]), title]
}

function labelsOf(block: Block): string[] {
  if (block.type === 'table') return block.header
  return 'text' in block ? [block.text] : []
}

export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`
const LAST_OF_UNSPACED = new RegExp(`${UNSPACED}(?!${UNSPACED})`, 'gu')

/** Unspaced scripts are indexed in pairs. The last character starts none, so it is added alone. */
function indexableWords(text: string): string {
  return [...wordsOf(text), ...(text.match(LAST_OF_UNSPACED) ?? [])].join(' ')
}
