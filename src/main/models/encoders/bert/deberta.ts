import type { Architecture } from './architecture'
import { Layers } from './layers'
import { Tensor } from './onnx-runtime'
import type { Safetensors } from './safetensors'

const DISTANCES = 'deberta.encoder.rel_embeddings.weight'

export function isDeberta(weights: Safetensors): boolean {
  return weights.has(DISTANCES)
}

/** A DeBERTa-v3 classifier. Its tokens have no positions: attention is told how far apart each two of them are. */
export function deberta(weights: Safetensors, heads: number): Architecture {
  const [rows = 0, width = 0] = weights.tensor(DISTANCES).shape
  return {
    // Eight-bit weights would save a quarter of the time, and move its logits by about one.
    model: () => modelOf(new Layers(weights, { epsilon: 1e-7, isQuantised: false }), heads, width / heads),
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

function modelOf(layers: Layers, heads: number, headWidth: number): Uint8Array {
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
