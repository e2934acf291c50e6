import { interrupt } from '@langchain/langgraph'
import { type Prompt, type Reply, replySchema } from '@shared/prompts'

/** Parks the run until the user replies. The node then runs again from its top, so it must do nothing before this. */
export function askUser(prompt: Prompt): Reply {
  return replySchema.parse(interrupt(prompt))
}
