import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
import { z } from 'zod'
import { markCheckpoint } from './branches'
import type { Database } from './database'

/** LangGraph's checkpointer on our own connection. Its thread id is our run id. */
export class Checkpoints extends SqliteSaver {
  constructor(db: Database) {
    super(db)
    // `deleteThread` alone does not create the tables that it deletes from.
    this.setup()
  }

  /** With synchronous durability no node is running now, so the mark falls between two steps. */
  override put(...[config, checkpoint, metadata]: Parameters<SqliteSaver['put']>): ReturnType<SqliteSaver['put']> {
    markCheckpoint(this.db, z.string().parse(config.configurable?.thread_id), checkpoint.id)
    return super.put(config, checkpoint, metadata)
  }
}
