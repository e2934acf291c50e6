import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Draft } from '@shared/report/schema'
import { DEFAULT_LIMITS } from '@shared/runs/depth'
import type { RunEvent } from '@shared/runs/events'
import { EventLog } from '../src/main/runs/event-log'
import { openDatabase, type Database } from '../src/main/store/database'
import { insertRun } from '../src/main/store/runs/runs'
import { insertThread } from '../src/main/store/runs/threads'
import { sentence } from './long-report'

const SCOPE = {
  folder: null,
  files: [],
  depth: 'standard' as const,
  reach: { documents: false, web: true, scholarly: false },
  acceptScore: 8,
}

/** Fills a data folder with threads through the real event log, without the research that would take hours. */
export class Seeder {
  now = new Date()
  private readonly db: Database
  private readonly log: EventLog

  constructor(home: string) {
    this.db = openDatabase(join(home, 'footnote.db'))
    this.log = new EventLog(this.db, { now: () => this.now })
  }

  ask(question: string, inThread?: string): { threadId: string; runId: string } {
    const [threadId, runId] = [inThread ?? newId(), newId()]
    if (inThread === undefined) insertThread(this.db, threadId, question, this.now.toISOString())
    insertRun(this.db, {
      id: runId,
      threadId,
      graph: 'research',
      graphVersion: 0,
      cap: { costUsd: null, tokens: null },
      input: {
        ...SCOPE,
        question,
        picked: null,
        skipClarifying: true,
        date: '2026-01-01',
        limits: DEFAULT_LIMITS.standard,
      },
    })
    this.add(runId, { type: 'started', question, ...SCOPE }, { type: 'status', status: 'running', problem: null })
    return { threadId, runId }
  }

  /** `work` is how many events come before the report: a step begins, a model is called, the step ends. */
  finish(runId: string, draft: Draft, work = 0): void {
    this.add(
      runId,
      ...Array.from({ length: work }, (_, index) => workEvent(index)),
      { type: 'report', report: { writtenBy: 'a model', draftNumber: null, notes: [], coverage: [], ...draft } },
      { type: 'status', status: 'completed', problem: null },
    )
  }

  add(runId: string, ...events: RunEvent[]): void {
    this.log.commit(
      runId,
      events.map((event) => ({ key: null, event })),
    )
  }

  close(): void {
    this.db.close()
  }
}

export function draftOf(title: string, sentences: string[]): Draft {
  const blocks = sentences.map((text) => ({ type: 'paragraph' as const, sentences: [sentence(text, 'analysis')] }))
  return { title, blocks, citations: [] }
}

function workEvent(index: number): RunEvent {
  if (index % 3 === 1) {
    const usage = { inputTokens: 900, outputTokens: 80, costUsd: 0.001 }
    return { type: 'usage', agent: 'orchestrator', model: 'a model', milliseconds: 700, failure: null, usage }
  }
  const id = String(Math.floor(index / 3))
  const state = index % 3 === 0 ? 'running' : 'done'
  return { type: 'step', step: { id, agent: 'orchestrator', state, label: `Step ${id}`, detail: null, parent: null } }
}

function newId(): string {
  return randomBytes(6).toString('hex')
}
