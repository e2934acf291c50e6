import { OnnxGraph } from './onnx'
import type { Safetensors, Tensor } from './safetensors'

const EPSILON = { float: 1e-12 }
/** Seven bits: without VNNI, x86 adds two products of eight-bit numbers in sixteen bits, which would overflow. */
const LARGEST_WEIGHT = 63

/** A classifier keeps its encoder under a prefix. */
export function prefixOf(weights: Safetensors): string {
  return weights.has('classifier.weight') ? 'bert.' : ''
}

/**
 * A BERT as an ONNX model with eight-bit weights. It takes one text, unpadded, as the sum of its tokens' embeddings,
 * so that the vocabulary's table, most of a multilingual model, stays on disk. It gives the mean of the tokens'
 * states or, for a classifier, the logits.
 */
export function bertGraph(weights: Safetensors, heads: number): Uint8Array {
  const graph = new OnnxGraph()
  const prefix = prefixOf(weights)
  const isClassifier = prefix !== ''

  const stored = (name: string): string => {
    const { shape, values } = weights.tensor(name)
    return graph.constant(shape, values)
  }
  const affine = (name: string): string[] => [stored(`${name}.weight`), stored(`${name}.bias`)]
  const dense = (input: string, name: string): string => {
    const { shape, values, scales } = quantise(weights.tensor(`${name}.weight`))
    const matrix = [graph.constant(shape, values), graph.constant([scales.length], scales)]
    return graph.node('com.microsoft.DynamicQuantizeMatMul', [input, ...matrix, '', stored(`${name}.bias`)])
  }
  const addAndNormalise = (input: string, residual: string, name: string): string => {
    const sum = graph.node('Add', [dense(input, `${name}.dense`), residual])
    return graph.node('LayerNormalization', [sum, ...affine(`${name}.LayerNorm`)], { epsilon: EPSILON })
  }
  const firstToken = (input: string, shape: number[]): string =>
    graph.node('Gather', [input, graph.constant(shape, Int32Array.of(0))], { axis: 1 })
  const layerName = (index: number): string => `${prefix}encoder.layer.${index}`
  const hasLayer = (index: number): boolean => weights.has(`${layerName(index)}.output.dense.weight`)

  const embedded = [graph.input('embeddings'), ...affine(`${prefix}embeddings.LayerNorm`)]
  let states = graph.node('LayerNormalization', embedded, { epsilon: EPSILON })
  for (let index = 0; hasLayer(index); index++) {
    const layer = layerName(index)
    // A classifier reads only the first token, so its last layer need not work out the others.
    const asking = isClassifier && !hasLayer(index + 1) ? firstToken(states, [1]) : states
    const projections = [
      dense(asking, `${layer}.attention.self.query`),
      dense(states, `${layer}.attention.self.key`),
      dense(states, `${layer}.attention.self.value`),
    ]
    const attention = graph.node('com.microsoft.MultiHeadAttention', projections, { num_heads: heads })
    const attended = addAndNormalise(attention, asking, `${layer}.attention.output`)
    const widened = graph.node('com.microsoft.Gelu', [dense(attended, `${layer}.intermediate.dense`)])
    states = addAndNormalise(widened, attended, `${layer}.output`)
  }

  if (!isClassifier) return graph.finish(graph.node('ReduceMean', [states], { axes: [1] }), 'output')
  const pooled = graph.node('Gemm', [firstToken(states, []), ...affine(`${prefix}pooler.dense`)], { transB: 1 })
  return graph.finish(
    graph.node('Gemm', [graph.node('Tanh', [pooled]), ...affine('classifier')], { transB: 1 }),
    'output',
  )
}

/** Transposed, as a product needs it, with a scale for each output. */
function quantise({ shape, values }: Tensor): { shape: number[]; values: Int8Array; scales: Float32Array } {
  const [outputs = 0, inputs = 0] = shape
  const quantised = new Int8Array(values.length)
  const scales = new Float32Array(outputs)
  for (let output = 0; output < outputs; output++) {
    const row = values.subarray(output * inputs, (output + 1) * inputs)
    let largest = 0
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input] ?? 0))
    const scale = (scales[output] = largest / LARGEST_WEIGHT || 1)
    for (let input = 0; input < inputs; input++) {
      quantised[input * outputs + output] = Math.floor((row[input] ?? 0) / scale + 0.5)
    }
  }
  return { shape: [inputs, outputs], values: quantised, scales }
}
