import { basename } from 'node:path'
import type { Handlers } from '@shared/contract/ipc'
import { shorten } from '@shared/format/words'
import { absolutePath } from '../../absolute-path'
import type { Host } from '../../platform/host'
import { ModelUnavailableError, type ChatOptions, type ChatReply, type ChatRequest } from '../chat'
import { Shelf, type ShelfOptions } from './downloads'
import { problemWithFile } from './files'
import type { Ending } from './protocol'
import { Runtime, type RuntimeOptions } from './runtime'
import { promptOf, replyOf } from './translate'

/** The catalogue's models take far more, but a processor would need minutes to read it. */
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
  private readonly shelf: Shelf
  private readonly runtime: Runtime

  constructor(
    host: Pick<Host, 'env' | 'home' | 'fetch' | 'fork'>,
    isLocalOnly: () => boolean,
    options: ShelfOptions & RuntimeOptions = {},
  ) {
    this.shelf = new Shelf(host, isLocalOnly, options)
    this.runtime = new Runtime(host, options)
    this.handlers = {
      listBuiltinModels: () => this.shelf.list(),
      downloadBuiltinModel: ({ id }) => {
        this.shelf.start(id)
      },
      pauseDownload: ({ id }) => this.shelf.pause(id).then(() => undefined),
      removeBuiltinModel: async ({ id }) => {
        // Windows cannot delete a file that is mapped.
        await this.runtime.unload(this.shelf.pathOf(id))
        await this.shelf.remove(id)
      },
    }
  }

  /** Null if the model is ready to load. */
  problemWith(model: string): string | null {
    const models = this.shelf.list()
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
    return this.shelf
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
    await Promise.all([this.shelf.close(), this.runtime.close()])
  }

  private pathOf(model: string): string {
    return this.shelf.has(model) ? this.shelf.pathOf(model) : absolutePath(model)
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
