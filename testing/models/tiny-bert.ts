import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import type { EmbedderEntry, EncoderCatalogue } from '../../src/main/models/encoders/downloads'

// A BERT with seeded random weights, in the files that a publisher would make, and its sums done the plain way.

const [WIDTH, HEADS, LAYERS, POSITIONS, DISTANCES] = [32, 4, 2, 24, 16]
/** The published formula's bucket for each distance from 0, with a table of 16 rows. */
const BUCKETS = [0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 7]
const VOCABULARY: string[] = '[UNK] [CLS] [SEP] the ferry sails at dawn gulls follow it'.split(' ')

type Matrix = number[][]
type Precision = 'F32' | 'F16' | 'BF16'
type Weights = Record<string, Matrix | number[]>

export function tinyWeights(seed: number, isClassifier: boolean, labels = 1): Weights {
  const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2 ** 30 - 1
  const row = (length: number, scale: number): number[] => Array.from({ length }, () => random() * scale)
  const matrix = (height: number, width: number): Matrix => Array.from({ length: height }, () => row(width, 0.3))
  const prefix = isClassifier ? 'bert.' : ''
  const weights: Weights = {}
  const dense = (name: string, outputs: number, inputs: number): void => {
    weights[`${name}.weight`] = matrix(outputs, inputs)
    weights[`${name}.bias`] = row(outputs, 0.1)
  }
  const norm = (name: string): void => {
    weights[`${name}.LayerNorm.weight`] = row(WIDTH, 0.2).map((value) => value + 1)
    weights[`${name}.LayerNorm.bias`] = row(WIDTH, 0.1)
  }
  for (const [table, height] of Object.entries({ word: VOCABULARY.length, position: POSITIONS, token_type: 2 }))
    weights[`${prefix}embeddings.${table}_embeddings.weight`] = matrix(height, WIDTH)
  norm(`${prefix}embeddings`)
  for (let index = 0; index < LAYERS; index++) {
    const layer = `${prefix}encoder.layer.${index}`
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense'])
      dense(`${layer}.attention.${part}`, WIDTH, WIDTH)
    dense(`${layer}.intermediate.dense`, 2 * WIDTH, WIDTH)
    dense(`${layer}.output.dense`, WIDTH, 2 * WIDTH)
    norm(`${layer}.attention.output`)
    norm(`${layer}.output`)
  }
  dense(`${prefix}pooler.dense`, WIDTH, WIDTH)
  if (isClassifier) dense('classifier', labels, WIDTH)
  return weights
}

/** A classifier with three labels and a table of distances, rounded as its 16-bit file will have it. */
export function tinyDeberta(): Weights {
  const weights = tinyWeights(4, true, 3)
  const rounded = (values: Weights[string]): Weights[string] =>
    values.map((value) => (Array.isArray(value) ? rounded(value) : Math.f16round(value))) as Weights[string]
  weights.distances = (weights['bert.embeddings.position_embeddings.weight'] as Matrix).slice(0, DISTANCES)
  return Object.fromEntries(Object.entries(weights).map(([name, values]) => [name, rounded(values)]))
}

/** A classifier with one segment. */
export function tinyXlmR(): Weights {
  const [weights, name] = [tinyWeights(5, true), 'bert.embeddings.token_type_embeddings.weight']
  return { ...weights, [name]: (weights[name] as Matrix).slice(0, 1) }
}

/** RoBERTa's and XLM-R's positions start at the third row of their table. */
function fromThirdPosition(weights: Weights, prefix: string): Weights {
  const name = `${prefix}embeddings.position_embeddings.weight`
  const positions = weights[name] as Matrix
  return { ...weights, [name]: [...positions.slice(-2), ...positions] }
}

function withXlmRNames(weights: Weights): Weights {
  const renamed = Object.entries(fromThirdPosition(weights, 'bert.')).map(([name, values]) => [
    name
      .replace(/^classifier/, '$&.out_proj')
      .replace('bert.pooler', 'classifier')
      .replace('bert.', 'roberta.'),
    values,
  ])
  return Object.fromEntries(renamed)
}

function withDebertaNames(weights: Weights): Weights {
  const renamed = Object.entries(weights).map(([name, values]) => [
    name
      .replace('bert.pooler', 'pooler')
      .replace('bert.', 'deberta.')
      .replace(/self\.\w+/, '$&_proj'),
    values,
  ])
  const { distances, ...rest } = Object.fromEntries(renamed)
  return {
    ...rest,
    'deberta.encoder.rel_embeddings.weight': distances,
    'deberta.encoder.LayerNorm.weight': rest['deberta.embeddings.LayerNorm.weight'],
    'deberta.encoder.LayerNorm.bias': rest['deberta.embeddings.LayerNorm.bias'],
  }
}

/** The last states' mean and then the first of them for one text, or the logits for a pair, in full precision. */
export function plainForward(weights: Weights, ...texts: string[]): number[] {
  const prefix = texts.length === 2 ? 'bert.' : ''
  const matrix = (name: string): Matrix => weights[name] as Matrix
  const vector = (name: string): number[] => weights[name] as number[]
  const dot = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0)
  const add = (...rows: (number[] | undefined)[]): number[] =>
    (rows[0] ?? []).map((_, at) => rows.reduce((sum, row) => sum + (row?.[at] ?? 0), 0))
  const mean = (row: number[]): number => row.reduce((sum, value) => sum + value) / row.length
  const dense = (row: number[], name: string): number[] =>
    add(
      matrix(`${name}.weight`).map((line) => dot(line, row)),
      vector(`${name}.bias`),
    )
  const norm = (row: number[], name: string): number[] => {
    const centred = row.map((value) => value - mean(row))
    const spread = Math.sqrt(dot(centred, centred) / WIDTH)
    const gains = vector(`${name}.LayerNorm.weight`)
    return add(
      centred.map((value, at) => (value / spread) * (gains[at] ?? 0)),
      vector(`${name}.LayerNorm.bias`),
    )
  }
  const gelu = (x: number): number => (x / 2) * (1 + Math.tanh(0.797_885 * (x + 0.044_715 * x ** 3)))

  // XLM-R has one segment, and a second separator in its place.
  const isXlmR = matrix(`${prefix}embeddings.token_type_embeddings.weight`).length === 1
  const tokens = texts.flatMap((text, segment) =>
    `${segment === 0 ? '[CLS] ' : isXlmR ? '[SEP] ' : ''}${text} [SEP]`
      .split(' ')
      .map((word) => ({ id: VOCABULARY.indexOf(word), segment: isXlmR ? 0 : segment })),
  )
  const table = (name: string): Matrix => matrix(`${prefix}embeddings.${name}_embeddings.weight`)
  const distances = (weights.distances as Matrix | undefined)?.map((row) => norm(row, 'bert.embeddings'))
  let states = tokens.map(({ id, segment }, at) => {
    const placing = distances ? [] : [table('position')[at], table('token_type')[segment]]
    return norm(add(table('word')[id], ...placing), `${prefix}embeddings`)
  })
  for (let index = 0; index < LAYERS; index++) {
    const layer = `${prefix}encoder.layer.${index}`
    const [queries = [], keys = [], values = []] = ['query', 'key', 'value'].map((part) =>
      states.map((state) => dense(state, `${layer}.attention.self.${part}`)),
    )
    const size = WIDTH / HEADS
    const head = (row: number[], at: number): number[] => row.slice(at - (at % size), at - (at % size) + size)
    states = queries.map((query, token) => {
      const mixed = query.map((_, at) => {
        const score = (a: number[], b: number[]): number => dot(head(a, at), head(b, at))
        const shares = keys.map((key, other) => {
          const bucket = Math.sign(token - other) * (BUCKETS[Math.abs(token - other)] ?? 0)
          const apart = distances?.[DISTANCES / 2 + bucket]
          if (!apart) return Math.exp(score(query, key) / Math.sqrt(size))
          const as = (part: string): number[] => dense(apart, `${layer}.attention.self.${part}`)
          return Math.exp((score(query, key) + score(query, as('key')) + score(key, as('query'))) / Math.sqrt(3 * size))
        })
        return (
          dot(
            shares,
            values.map((value) => value[at] ?? 0),
          ) /
          (mean(shares) * shares.length)
        )
      })
      const attended = norm(
        add(dense(mixed, `${layer}.attention.output.dense`), states[token]),
        `${layer}.attention.output`,
      )
      const widened = dense(attended, `${layer}.intermediate.dense`).map(gelu)
      return norm(add(dense(widened, `${layer}.output.dense`), attended), `${layer}.output`)
    })
  }
  if (prefix === '') return [...add(...states).map((sum) => sum / states.length), ...(states[0] ?? [])]
  return dense(dense(states[0] ?? [], 'bert.pooler.dense').map(distances ? gelu : Math.tanh), 'classifier')
}

export interface TinyHub {
  address: string
  catalogue: EncoderCatalogue
  /** By path. A test may change them. */
  files: Map<string, Buffer>
  requests: string[]
}

/** Serves two embedders, two rerankers and a checker on loopback until the test ends. */
export async function startTinyHub(): Promise<TinyHub> {
  const files = new Map<string, Buffer>()
  const publish = (name: string, weights: Weights, precision: Precision = 'F32'): EmbedderEntry => {
    const published = { 'tokenizer.json': tokenizerFile(), 'model.safetensors': safetensorsOf(weights, precision) }
    return {
      repository: `tiny/${name}`,
      revision: name,
      files: Object.entries(published).map(([file, bytes]) => {
        files.set(`/tiny/${name}/resolve/${name}/${file}`, bytes)
        return { file, bytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') }
      }),
      heads: HEADS,
      maxTokens: POSITIONS,
      isMultilingual: name === 'multilingual',
      leastSimilarity: 0,
    }
  }
  const catalogue = {
    embedders: {
      english: { ...publish('english', fromThirdPosition(tinyWeights(1, false), ''), 'BF16'), isRoberta: true },
      multilingual: publish('multilingual', tinyWeights(2, false)),
    },
    rerankers: {
      english: publish('reranker', tinyWeights(3, true)),
      multilingual: publish('xlm-r', withXlmRNames(tinyXlmR())),
    },
    checker: {
      ...publish('checker', withDebertaNames(tinyDeberta()), 'F16'),
      labels: { implies: 0, denies: 2 },
    },
  }
  const requests: string[] = []
  const server = createServer(({ url = '' }, response) => {
    requests.push(url)
    response.writeHead(files.has(url) ? 200 : 404).end(files.get(url))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, catalogue, files, requests }
}

function tokenizerFile(): Buffer {
  const vocab = Object.fromEntries(VOCABULARY.map((word, id) => [word, id]))
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    decoder: null,
    model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
  }
  return Buffer.from(JSON.stringify(tokenizer))
}

function safetensorsOf(weights: Weights, dtype: Precision): Buffer {
  const all = new Float32Array(Object.values(weights).flat(2))
  const upperHalves = Uint16Array.from(new Uint32Array(all.buffer), (bits) => (bits + 0x8000) >>> 16)
  const numbers = { F32: all, F16: new Float16Array(all), BF16: upperHalves }[dtype]
  const bytes = numbers.BYTES_PER_ELEMENT
  let offset = 0
  const entries = Object.entries(weights).map(([name, values]) => {
    const shape = Array.isArray(values[0]) ? [values.length, values[0].length] : [values.length]
    return [name, { dtype, shape, data_offsets: [offset, (offset += bytes * values.flat().length)] }]
  })
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)))
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(numbers.buffer),
  ])
}
