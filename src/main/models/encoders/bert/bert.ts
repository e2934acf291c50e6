import type { Architecture } from './architecture'
import { Layers } from './layers'
import { Tensor } from './onnx-runtime'
import type { Safetensors } from './safetensors'

/** Gives the mean of the tokens' states or, for a classifier, the logits. */
export function bert(weights: Safetensors, heads: number): Architecture {
  // A classifier keeps its encoder under a prefix.
  const prefix = weights.has('classifier.weight') ? 'bert.' : ''
  const positions = weights.tensor(`${prefix}embeddings.position_embeddings.weight`).values
  const segments = weights.tensor(`${prefix}embeddings.token_type_embeddings.weight`).values
  return {
    model: () => modelOf(new Layers(weights, { epsilon: 1e-12, isQuantised: true }), prefix, heads),
    inputsFor({ ids, secondFrom }) {
      const embeddings = weights.rows(`${prefix}embeddings.word_embeddings.weight`, ids)
      const width = embeddings.length / ids.length
      for (let at = 0; at < embeddings.length; at++) {
        const segment = segments[(at % width) + (at < secondFrom * width ? 0 : width)] ?? 0
        embeddings[at] = (embeddings[at] ?? 0) + (positions[at] ?? 0) + segment
      }
      return { embeddings: new Tensor(embeddings, [1, ids.length, width]) }
    },
  }
}

function modelOf(layers: Layers, prefix: string, heads: number): Uint8Array {
  const { graph } = layers
  const isClassifier = prefix !== ''
  const names = layers.namesUnder(prefix)
  let states = layers.normalised(graph.input('embeddings'), `${prefix}embeddings.LayerNorm`)
  for (const layer of names) {
    // A classifier reads only the first token, so its last layer need not work out the others.
    const asking = isClassifier && layer === names.at(-1) ? layers.firstToken(states, [1]) : states
    const projections = [
      layers.dense(asking, `${layer}.attention.self.query`),
      layers.dense(states, `${layer}.attention.self.key`),
      layers.dense(states, `${layer}.attention.self.value`),
    ]
    const attention = graph.node('com.microsoft.MultiHeadAttention', projections, { num_heads: heads })
    states = layers.afterAttention(attention, asking, layer)
  }

  if (!isClassifier) return graph.finish(graph.node('ReduceMean', [states], { axes: [1] }), 'output')
  const pooled = graph.node('Tanh', [layers.exactDense(layers.firstToken(states, []), `${prefix}pooler.dense`)])
  return graph.finish(layers.exactDense(pooled, 'classifier'), 'output')
}
