import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { z } from 'zod'
import type { Handlers } from '@shared/contract/ipc'
import { codeOf, messageOf } from '@shared/errors'
import { shorten } from '@shared/format/words'
import type { Host } from '../../platform/host'
import { absolutePath } from '../../platform/paths'
import {
  ModelUnavailableError,
  parseJsonReply,
  withoutReasoning,
  type ChatMessage,
  type ChatOptions,
  type ChatReply,
  type ChatRequest,
  type ToolSpec,
} from '../chat'
import { BuiltinDownloads, type DownloadsOptions } from './downloads'
import { grammarOf } from './grammar'
import type { Ending, Job } from './protocol'
import { Runtime, type RuntimeOptions } from './runtime'

/** The catalogue's models accept far more, but a CPU would need minutes to read that much. */
const CONTEXT_TOKENS = 8_192

/** The prompt leaves no room for a reply. Nothing was generated, and nothing cut. */
export class BuiltinOverflowError extends Error {
  override readonly name: string = 'BuiltinOverflowError'

  constructor(readonly contextTokens: number) {
    super(`The prompt is too long for the built-in model, which takes ${contextTokens} tokens.`)
  }
}

/** Models that run inside Footnote. A `model` is an id from the catalogue or the path of a GGUF file. */
export class Builtin {
  readonly contextTokens: number = CONTEXT_TOKENS
  readonly handlers: Handlers<'listBuiltinModels' | 'downloadBuiltinModel' | 'pauseDownload' | 'removeBuiltinModel'>
  private readonly downloads: BuiltinDownloads
  private readonly runtime: Runtime

  constructor(
    host: Pick<Host, 'env' | 'home' | 'fetch' | 'fork'>,
    isLocalOnly: () => boolean,
    options: DownloadsOptions & RuntimeOptions = {},
  ) {
    this.downloads = new BuiltinDownloads(host, isLocalOnly, options)
    this.runtime = new Runtime(host, options)
    this.handlers = {
      listBuiltinModels: () => this.downloads.list(),
      downloadBuiltinModel: ({ id }) => {
        this.downloads.start(id)
      },
      pauseDownload: ({ id }) => this.downloads.pause(id).then(() => undefined),
      removeBuiltinModel: async ({ id }) => {
        // Windows cannot delete a file that is mapped.
        await this.runtime.unload(this.downloads.pathOf(id))
        await this.downloads.remove(id)
      },
    }
  }

  /** Null if the model is ready to load. */
  problemWith(model: string): string | null {
    const models = this.downloads.list()
    const listed = models.find(({ id }) => id === model)
    if (listed === undefined && !/[\\/]|\.gguf$/i.test(model)) {
      const ids = models.map(({ id }) => id).join(', ')
      return `There is no built-in model “${model}”. Use ${ids}, or the path of a GGUF file.`
    }
    if (listed === undefined || listed.state === 'ready') return problemWithFile(this.pathOf(model))
    const percent = Math.floor((100 * listed.receivedBytes) / listed.bytes)
    return {
      absent: `${listed.label} has not been downloaded. Download it in Settings.`,
      downloading: `${listed.label} is still downloading (${percent}%).`,
      paused: `The download of ${listed.label} stopped at ${percent}%. Resume it in Settings.`,
    }[listed.state]
  }

  /** The ids of the downloaded models, the recommended one first. */
  readyModels(): string[] {
    return this.downloads
      .list()
      .filter(({ state }) => state === 'ready')
      .toSorted((a, b) => Number(b.isRecommended) - Number(a.isRecommended))
      .map(({ id }) => id)
  }

  /**
   * Rejects with `ModelUnavailableError` if the model cannot be loaded, and `BuiltinOverflowError` if the prompt is too
   * long. Any other error is a crash or a stall, after which the next call gets a new process. `onText` is also
   * the sign of life, so it gets empty text while the request waits its turn or is being read.
   */
  async send(model: string, request: ChatRequest, options: Pick<ChatOptions, 'signal' | 'onText'>): Promise<ChatReply> {
    const problem = this.problemWith(model)
    if (problem !== null) throw new ModelUnavailableError(problem)
    const { contextTokens } = this
    const job = {
      ...promptOf(request),
      path: this.pathOf(model),
      contextTokens,
      maxOutputTokens: request.maxOutputTokens,
    }
    const ending = await this.runtime.run(job, options.signal, (text) =>
      options.onText?.(request.tools?.length ? '' : replyOf(request, text).text),
    )
    if (ending.type !== 'generated') throw errorOf(ending, basename(model))
    const { text, truncated, inputTokens, outputTokens } = ending
    const usage = { inputTokens, outputTokens, costUsd: 0 }
    return { ok: true, model: basename(model), ...replyOf(request, text), truncated, usage }
  }

  async close(): Promise<void> {
    await Promise.all([this.downloads.close(), this.runtime.close()])
  }

  private pathOf(model: string): string {
    return this.downloads.has(model) ? this.downloads.pathOf(model) : absolutePath(model)
  }
}

function errorOf(ending: Exclude<Ending, { type: 'generated' }>, name: string): Error {
  if (ending.type === 'overflow') return new BuiltinOverflowError(ending.contextTokens)
  const reason = shorten(ending.reason, 200)
  if (ending.type === 'failed') return new Error(`The built-in model failed: ${reason}.`)
  return new ModelUnavailableError(
    ending.part === 'runtime'
      ? `The built-in model cannot run here (${reason}). Install Footnote with its optional packages, or use a local server such as Ollama.`
      : `${name} could not be loaded (${reason}). It may be damaged, or too large for the free memory. Close other programs, or choose another model.`,
  )
}

const MAGIC = 'GGUF'

/** Null if the file starts as a GGUF file does. */
function problemWithFile(path: string): string | null {
  try {
    if (statSync(path).isFile() && startOf(path) === MAGIC) return null
    return `${path} is not a GGUF file. Choose a chat model whose name ends in .gguf.`
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return `There is no model file at ${path}. Choose it again in Settings.`
    return `${path} could not be read (${messageOf(error)}). Fix its permissions, or choose another file.`
  }
}

function startOf(path: string): string {
  const start = Buffer.alloc(MAGIC.length)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, start)
    return start.toString('latin1')
  } finally {
    closeSync(descriptor)
  }
}

const MOST_CALLS = 3

const toolReplySchema = z.object({
  calls: z.array(z.object({ tool: z.string(), arguments: z.unknown().optional() })).default([]),
  answer: z.unknown().optional(),
})

/** Tools are called in one JSON form that a grammar can enforce, whatever form the model was trained on. */
export function promptOf({ messages, tools = [], json }: ChatRequest): Pick<Job, 'turns' | 'grammar'> {
  if (tools.length === 0) return { turns: turnsOf(messages), grammar: json ? grammarOf(json.schema) : null }

  const call = tools.map(({ name, schema }) => objectOf({ tool: { const: name }, arguments: schema }))
  const calls = { type: 'array', items: { anyOf: call }, minItems: 1, maxItems: MOST_CALLS }
  const answer = json?.schema ?? { type: ['object', 'string'] }
  const system = messages.filter(({ role }) => role === 'system')
  const rest = messages.filter(({ role }) => role !== 'system')
  return {
    turns: turnsOf([...system, { role: 'system', text: describeTools(tools) }, ...rest]),
    grammar: grammarOf({ anyOf: [objectOf({ calls }), objectOf({ answer })] }),
  }
}

export function replyOf(
  { messages, tools = [], json }: ChatRequest,
  text: string,
): Pick<ChatReply, 'text' | 'toolCalls'> {
  if (tools.length === 0) return { text: json ? text : withoutReasoning(text), toolCalls: [] }
  const { calls = [], answer = '' } = parseJsonReply(text, toolReplySchema) ?? {}
  const distinct = new Map(calls.map((call) => [JSON.stringify(call), call]))
  return {
    text: typeof answer === 'string' ? answer : JSON.stringify(answer),
    toolCalls: [...distinct.values()].map((call, index) => ({
      id: `call_${messages.length}_${index}`,
      name: call.tool,
      arguments: JSON.stringify(call.arguments ?? {}),
    })),
  }
}

function objectOf(properties: Record<string, unknown>): Record<string, unknown> {
  return { type: 'object', properties, required: Object.keys(properties) }
}

function describeTools(tools: ToolSpec[]): string {
  const lines = tools.map(({ name, description, schema }) => {
    const properties = JSON.stringify(schema.properties ?? {}, (key, value: unknown) =>
      key === 'additionalProperties' || key === 'required' ? undefined : value,
    )
    return `- ${name}: ${description} Arguments: ${properties}`
  })
  return `Your tools:
${lines.join('\n')}

To call tools, reply {"calls": [{"tool": "…", "arguments": {…}}]}. To call none, reply {"answer": …} with your answer.`
}

/** Many chat templates have no tool role, and insist that the others alternate. */
function turnsOf(messages: ChatMessage[]): Job['turns'] {
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? message.toolCalls : []))
  const turns: Job['turns'] = []
  for (const message of messages) {
    let { text } = message
    if (message.role === 'tool') {
      const name = calls.find(({ id }) => id === message.toolCallId)?.name ?? 'the tool'
      text = `Result of ${name}:\n${text}`
    } else if (message.role === 'assistant' && message.toolCalls.length > 0) {
      const made = message.toolCalls.map(
        (call) => `{"tool": ${JSON.stringify(call.name)}, "arguments": ${call.arguments}}`,
      )
      text = `{"calls": [${made.join(', ')}]}`
    }
    const role = message.role === 'tool' ? 'user' : message.role
    const last = turns.at(-1)
    if (last?.role === role) last.text += `\n\n${text}`
    else turns.push({ role, text })
  }
  return turns
}
