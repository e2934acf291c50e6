import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
import type { Database } from './database'

/** LangGraph's checkpointer on our own connection. Its thread id is our run id. */
export class Checkpoints extends SqliteSaver {
  constructor(db: Database) {
    super(db)
    // `deleteThread` alone does not create the tables that it deletes from.
    this.setup()
  }
}
