import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { z } from 'zod'
import type { Input, ModelSpec } from '../protocol'
import type { Architecture, Tokens } from './architecture'
import { bert } from './bert'
import { deberta, isDeberta } from './deberta'
import { InferenceSession } from './onnx-runtime'
import { Safetensors } from './safetensors'

/** No token is near this long, so text beyond so many characters a token would be cut anyway. */
const CHARACTERS_A_TOKEN = 12

/** An embedder or a classifier of pairs, made from the files that its publisher put on the hub. */
export class Encoder {
  private constructor(
    private readonly session: InferenceSession,
    private readonly architecture: Architecture,
    private readonly tokenizer: Tokenizer,
    private readonly maxTokens: number,
  ) {}

  static async load({ folder, heads, maxTokens }: ModelSpec, threads: number): Promise<Encoder> {
    const weights = new Safetensors(join(folder, 'model.safetensors'))
    const architecture = (isDeberta(weights) ? deberta : bert)(weights, heads)
    const vocabulary = z.looseObject({}).parse(JSON.parse(readFileSync(join(folder, 'tokenizer.json'), 'utf8')))
    const session = await InferenceSession.create(architecture.model(), {
      intraOpNumThreads: threads,
      // The graph is fused already, and the runtime's own fusion of its normalisations is slower than none.
      graphOptimizationLevel: 'basic',
      // Threads that spin while they wait take the processor from the parsers and the window.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    })
    return new Encoder(session, architecture, new Tokenizer(vocabulary, {}), maxTokens)
  }

  /** One input at a time: nothing is padded, and a result never depends on what else was in a batch. */
  async run(input: Input): Promise<Float32Array> {
    const { output } = await this.session.run(this.architecture.inputsFor(this.tokenise(input)))
    if (!(output?.data instanceof Float32Array)) throw new Error('it gave no numbers')
    return output.data
  }

  /** The first text of a pair may take up to half of the room. */
  private tokenise([first, second]: Input): Tokens {
    const [start = 0, end = 0] = this.tokenizer.encode('').ids
    const head = [start, ...this.idsOf(first, (second === undefined ? this.maxTokens : this.maxTokens / 2) - 2), end]
    const tail = second === undefined ? [] : [...this.idsOf(second, this.maxTokens - head.length - 1), end]
    return { ids: [...head, ...tail], secondFrom: head.length }
  }

  private idsOf(text: string, most: number): number[] {
    const { ids } = this.tokenizer.encode(text.slice(0, most * CHARACTERS_A_TOKEN), { add_special_tokens: false })
    return ids.slice(0, most)
  }
}
