import { setImmediate } from 'node:timers/promises'
import type { ThreadHit } from '@shared/contract/threads'
import { write, type Database } from '../../store/database'
import { idsOfRunsWithoutText, matchRuns } from '../../store/run-texts'
import { wordsOf } from '../../text/terms'
import { digestText } from './digest'
import { snippetOf } from './words'

const MOST_HITS = 50

export async function searchThreads(db: Database, query: string): Promise<ThreadHit[]> {
  await indexOlderRuns(db)
  const words = [...new Set(wordsOf(query))]
  if (words.length === 0) return []
  return matchRuns(db, words, MOST_HITS).map(({ threadId, runId, question, report }) => ({
    threadId,
    runId,
    snippet: snippetOf(`${report}\n${question}`, words),
  }))
}

/** Those that were stored before the database had this index. */
async function indexOlderRuns(db: Database): Promise<void> {
  for (let [runId] = idsOfRunsWithoutText(db); runId !== undefined; [runId] = idsOfRunsWithoutText(db)) {
    const unindexed = runId
    write(db, () => digestText(db, unindexed))
    await setImmediate()
  }
}
