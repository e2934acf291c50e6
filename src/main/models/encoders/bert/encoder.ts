import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { z } from 'zod'
import type { Input, ModelSpec } from '../protocol'
import { InferenceSession, Tensor, type Architecture, type Tokens } from './architecture'
import { Layers } from './layers'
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

  static async load(spec: ModelSpec, threads: number): Promise<Encoder> {
    const { folder, maxTokens } = spec
    const weights = new Safetensors(join(folder, 'model.safetensors'))
    const architecture = (isDeberta(weights) ? deberta : bert)(weights, spec)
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
    if (second === undefined) return { ids: head, secondFrom: head.length }
    if (this.architecture.doublesSeparator) head.push(end)
    return { ids: [...head, ...this.idsOf(second, this.maxTokens - head.length - 1), end], secondFrom: head.length }
  }

  private idsOf(text: string, most: number): number[] {
    const { ids } = this.tokenizer.encode(text.slice(0, most * CHARACTERS_A_TOKEN), { add_special_tokens: false })
    return ids.slice(0, most)
  }
}

/** What differs within the BERT family. */
interface Variant {
  /** A classifier keeps its encoder under a prefix. */
  prefix: string
  /** Whether the first token's state stands for the text, in place of the mean of all. */
  readsFirstToken: boolean
  /** A classifier's last two layers. */
  head?: { pooler: string; output: string }
  epsilon: number
  firstPosition: number
  /** It parts a pair by two separators, in place of a segment for each text. */
  doublesSeparator?: true
}

const BERT: Variant = { prefix: '', readsFirstToken: false, epsilon: 1e-12, firstPosition: 0 }
const ROBERTA: Variant = { ...BERT, readsFirstToken: true, firstPosition: 2, doublesSeparator: true }
const CLASSIFIERS: readonly Variant[] = [
  { ...BERT, prefix: 'bert.', readsFirstToken: true, head: { pooler: 'bert.pooler.dense', output: 'classifier' } },
  {
    ...ROBERTA,
    prefix: 'roberta.',
    head: { pooler: 'classifier.dense', output: 'classifier.out_proj' },
    epsilon: 1e-5,
  },
]

/** A BERT, a RoBERTa or an XLM-R. Gives a text's vector or, for a classifier, the logits. */
function bert(weights: Safetensors, { heads, isRoberta }: ModelSpec): Architecture {
  const variant = CLASSIFIERS.find(({ head }) => weights.has(`${head?.output}.weight`)) ?? (isRoberta ? ROBERTA : BERT)
  const { prefix, epsilon, firstPosition, doublesSeparator } = variant
  const positions = weights.tensor(`${prefix}embeddings.position_embeddings.weight`).values
  const segments = weights.tensor(`${prefix}embeddings.token_type_embeddings.weight`).values
  return {
    doublesSeparator,
    model: () => bertModelOf(new Layers(weights, { epsilon, isQuantised: true }), variant, heads),
    inputsFor({ ids, secondFrom }) {
      const embeddings = weights.rows(`${prefix}embeddings.word_embeddings.weight`, ids)
      const width = embeddings.length / ids.length
      for (let token = 0, at = 0; token < ids.length; token++) {
        const segment = doublesSeparator || token < secondFrom ? 0 : width
        for (let column = 0; column < width; column++, at++) {
          const position = positions[at + firstPosition * width] ?? 0
          embeddings[at] = (embeddings[at] ?? 0) + position + (segments[segment + column] ?? 0)
        }
      }
      return { embeddings: new Tensor(embeddings, [1, ids.length, width]) }
    },
  }
}

function bertModelOf(layers: Layers, { prefix, head, readsFirstToken }: Variant, heads: number): Uint8Array {
  const { graph } = layers
  const names = layers.namesUnder(prefix)
  let states = layers.normalised(graph.input('embeddings'), `${prefix}embeddings.LayerNorm`)
  for (const layer of names) {
    // Where only the first token is read, the last layer need not work out the others.
    const asking = readsFirstToken && layer === names.at(-1) ? layers.firstToken(states, [1]) : states
    const projections = [
      layers.dense(asking, `${layer}.attention.self.query`),
      layers.dense(states, `${layer}.attention.self.key`),
      layers.dense(states, `${layer}.attention.self.value`),
    ]
    const attention = graph.node('com.microsoft.MultiHeadAttention', projections, { num_heads: heads })
    states = layers.afterAttention(attention, asking, layer)
  }

  if (!head) return graph.finish(graph.node('ReduceMean', [states], { axes: [1] }), 'output')
  const pooled = graph.node('Tanh', [layers.exactDense(layers.firstToken(states, []), head.pooler)])
  return graph.finish(layers.exactDense(pooled, head.output), 'output')
}

const DISTANCES = 'deberta.encoder.rel_embeddings.weight'

function isDeberta(weights: Safetensors): boolean {
  return weights.has(DISTANCES)
}

/** A DeBERTa-v3 classifier. Its tokens have no positions: attention is told how far apart each two of them are. */
function deberta(weights: Safetensors, { heads }: ModelSpec): Architecture {
  const [rows = 0, width = 0] = weights.tensor(DISTANCES).shape
  return {
    // Eight-bit weights would save a quarter of the time, and move its logits by about one.
    model: () => debertaModelOf(new Layers(weights, { epsilon: 1e-7, isQuantised: false }), heads, width / heads),
    inputsFor({ ids }) {
      const { length } = ids
      const embeddings = weights.rows('deberta.embeddings.word_embeddings.weight', ids)
      const descending = Int32Array.from({ length: 2 * length - 1 }, (_, at) => rowOf(length - 1 - at, rows))
      const distances = new Int32Array(heads * length * length)
      for (let line = 0; line < heads * length; line++) {
        const from = length - 1 - (line % length)
        distances.set(descending.subarray(from, from + length), line * length)
      }
      return {
        embeddings: new Tensor(embeddings, [1, length, width]),
        distances: new Tensor(distances, [1, heads, length, length]),
      }
    },
  }
}

/** Near distances have a row of the table each. Far ones share theirs, on a logarithmic scale. */
function rowOf(distance: number, rows: number): number {
  const [near, size] = [rows / 4, Math.abs(distance)]
  const far = Math.ceil((Math.log(size / near) / Math.log((rows - 1) / near)) * (near - 1)) + near
  return Math.min(rows - 1, Math.max(0, rows / 2 + Math.sign(distance) * (size <= near ? size : far)))
}

function debertaModelOf(layers: Layers, heads: number, headWidth: number): Uint8Array {
  const { graph } = layers
  const scale = 1 / Math.sqrt(3 * headWidth)
  const byHead = graph.constant([4], BigInt64Array.from([1, -1, heads, headWidth], BigInt))
  const split = (input: string, perm: number[]): string =>
    graph.node('Transpose', [graph.node('Reshape', [input, byHead])], { perm })
  const swapped = (input: string): string => graph.node('Transpose', [input], { perm: [0, 1, 3, 2] })
  const table = layers.normalised(layers.stored(DISTANCES), 'deberta.encoder.LayerNorm')

  /** Each token's score for its distance from each other. The runtime works the table's side out once, as it loads. */
  const againstDistances = (tokens: string, projection: string, distances: string): string => {
    const scaled = graph.node('Mul', [layers.exactDense(table, projection), graph.constant([], Float32Array.of(scale))])
    const scores = graph.node('MatMul', [split(tokens, [0, 2, 1, 3]), split(scaled, [0, 2, 3, 1])])
    return graph.node('GatherElements', [scores, distances], { axis: 3 })
  }

  const names = layers.namesUnder('deberta.')
  const distances = graph.input('distances', 'int32')
  const reversed = swapped(distances)
  let states = layers.normalised(graph.input('embeddings'), 'deberta.embeddings.LayerNorm')
  for (const layer of names) {
    const nameOf = (part: string): string => `${layer}.attention.self.${part}_proj`
    const [query, key] = [layers.dense(states, nameOf('query')), layers.dense(states, nameOf('key'))]
    const bias = graph.node('Add', [
      againstDistances(query, nameOf('key'), distances),
      swapped(againstDistances(key, nameOf('query'), reversed)),
    ])
    const attention = graph.node(
      'com.microsoft.MultiHeadAttention',
      [query, key, layers.dense(states, nameOf('value')), '', '', bias],
      { num_heads: heads, scale: { float: scale } },
    )
    // Only the first token is read in the end.
    const kept = (input: string): string => (layer === names.at(-1) ? layers.firstToken(input, [1]) : input)
    states = layers.afterAttention(kept(attention), kept(states), layer)
  }

  const pooled = graph.node('com.microsoft.Gelu', [layers.exactDense(layers.firstToken(states, []), 'pooler.dense')])
  return graph.finish(layers.exactDense(pooled, 'classifier'), 'output')
}
