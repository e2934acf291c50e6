import type { CheckpointTuple } from '@langchain/langgraph'
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
import { z } from 'zod'
import { stringsOf, type Database } from '../database'
import { markCheckpoint } from './forks'

const configSchema = z.object({
  thread_id: z.string(),
  checkpoint_ns: z.string().default(''),
  checkpoint_id: z.string().optional(),
})

/**
 * LangGraph's checkpointer on our own connection. Its thread id is our run id. It would order checkpoints by their ids,
 * which come from the clock; a clock can be set back, so here they go in the order that they were written.
 */
export class Checkpoints extends SqliteSaver {
  constructor(db: Database) {
    super(db)
    // `deleteThread` alone does not create the tables that it deletes from.
    this.setup()
  }

  override getTuple(...[config]: Parameters<SqliteSaver['getTuple']>): Promise<CheckpointTuple | undefined> {
    const { thread_id, checkpoint_ns, checkpoint_id } = configSchema.parse(config.configurable)
    if (checkpoint_id) return super.getTuple(config)
    const [latest] = this.newestFirst(thread_id, checkpoint_ns)
    return super.getTuple({ configurable: { thread_id, checkpoint_ns, checkpoint_id: latest } })
  }

  override async *list(...[config]: Parameters<SqliteSaver['list']>): AsyncGenerator<CheckpointTuple> {
    const { thread_id, checkpoint_ns } = configSchema.parse(config.configurable)
    for (const checkpoint_id of this.newestFirst(thread_id, checkpoint_ns)) {
      const tuple = await super.getTuple({ configurable: { thread_id, checkpoint_ns, checkpoint_id } })
      if (tuple) yield tuple
    }
  }

  /** With synchronous durability no node is running now, so the mark falls between two steps. */
  override put(...[config, checkpoint, metadata]: Parameters<SqliteSaver['put']>): ReturnType<SqliteSaver['put']> {
    markCheckpoint(this.db, z.string().parse(config.configurable?.thread_id), checkpoint.id)
    return super.put(config, checkpoint, metadata)
  }

  private newestFirst(runId: string, namespace: string): string[] {
    const query = 'SELECT checkpoint_id FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ? ORDER BY rowid DESC'
    return stringsOf(this.db, query, runId, namespace)
  }
}
