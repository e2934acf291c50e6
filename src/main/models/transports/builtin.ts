import { BuiltinOverflowError, type Builtin } from '../builtin/builtin'
import { Rebuff } from '../provider-error'
import type { Transport } from './transport'

/** Makes the built-in model answer as a server would, so that it takes the same path. */
export function builtinTransport(builtin: Pick<Builtin, 'send'>): Transport {
  return async ({ access, request, signal, transcript }) => {
    try {
      const reply = await builtin.send(access.model, request, { signal, onText: (text) => transcript.replace(text) })
      transcript.replace(reply.text)
      transcript.calls.push(...reply.toolCalls)
      transcript.counted.inputTokens = reply.usage.inputTokens
      transcript.counted.outputTokens = reply.usage.outputTokens
      transcript.ending = reply.truncated ? 'truncated' : 'complete'
    } catch (error) {
      throw error instanceof BuiltinOverflowError ? new Rebuff(413, `Limit ${error.contextTokens}`) : error
    }
  }
}
