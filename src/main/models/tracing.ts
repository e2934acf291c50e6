import { randomUUID } from 'node:crypto'
import { messageOf } from '@shared/errors'
import type { TracingAccess } from '../platform/providers'
import type { ChatModel, ChatOutcome, ChatRequest } from './chat'

const UPLOAD_MS = 5_000

/** Sends each call to LangSmith as a run of its own. A trace that cannot be sent is dropped: it must never cost a run. */
export class Tracer {
  private readonly uploads = new Set<Promise<unknown>>()

  constructor(private readonly send: typeof fetch) {}

  watch(model: ChatModel, name: string, access: TracingAccess): ChatModel {
    return {
      get contextTokens() {
        return model.contextTokens
      },
      prices: model.prices,
      complete: async (request, options) => {
        const start = { name, start_time: new Date().toISOString(), inputs: inputsOf(request) }
        try {
          const outcome = await model.complete(request, options)
          this.upload({ ...start, ...endOf(outcome) }, access)
          return outcome
        } catch (error) {
          if (!options.signal.aborted) this.upload({ ...start, error: messageOf(error) }, access)
          throw error
        }
      },
    }
  }

  async flush(): Promise<void> {
    await Promise.all(this.uploads)
  }

  private upload(run: object, { address, key, project }: TracingAccess): void {
    const end_time = new Date().toISOString()
    const upload = this.send(`${address}/runs`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-api-key': key },
      body: JSON.stringify({ ...run, id: randomUUID(), run_type: 'llm', session_name: project, end_time }),
      signal: AbortSignal.timeout(UPLOAD_MS),
    })
      .then((response) => response.body?.cancel())
      .catch(() => null)
      .finally(() => this.uploads.delete(upload))
    this.uploads.add(upload)
  }
}

function inputsOf({ messages, ...rest }: ChatRequest): object {
  return { ...rest, messages: messages.map(({ text, ...message }) => ({ ...message, content: text })) }
}

function endOf(outcome: ChatOutcome): object {
  if (!outcome.ok) return { error: outcome.reason }
  const { model, text, toolCalls, usage } = outcome
  const tokens = { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens }
  return {
    outputs: { role: 'assistant', content: text, toolCalls, usage_metadata: tokens },
    extra: { metadata: { ls_model_name: model } },
  }
}
