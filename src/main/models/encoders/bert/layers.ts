import { OnnxGraph } from './onnx'
import type { Safetensors, Tensor } from './safetensors'

/** Seven bits: without VNNI, x86 adds two products of eight-bit numbers in sixteen bits, which would overflow. */
const LARGEST_WEIGHT = 63

/** The parts that the BERT family shares, as nodes of one graph. Names are those of the publisher's weights. */
export class Layers {
  readonly graph = new OnnxGraph()

  constructor(
    private readonly weights: Safetensors,
    private readonly style: { epsilon: number; isQuantised: boolean },
  ) {}

  /** The names of the encoder's layers, in order. */
  namesUnder(prefix: string): string[] {
    const names: string[] = []
    const next = (): string => `${prefix}encoder.layer.${names.length}`
    while (this.weights.has(`${next()}.output.dense.weight`)) names.push(next())
    return names
  }

  stored(name: string): string {
    const { shape, values } = this.weights.tensor(name)
    return this.graph.constant(shape, values)
  }

  normalised(input: string, name: string): string {
    return this.graph.node('LayerNormalization', [input, ...this.affine(name)], {
      epsilon: { float: this.style.epsilon },
    })
  }

  dense(input: string, name: string): string {
    const { graph } = this
    if (!this.style.isQuantised) {
      const product = graph.node('com.microsoft.FusedMatMul', [input, this.stored(`${name}.weight`)], { transB: 1 })
      return graph.node('Add', [product, this.stored(`${name}.bias`)])
    }
    const { shape, values, scales } = quantise(this.weights.tensor(`${name}.weight`))
    const matrix = [graph.constant(shape, values), graph.constant([scales.length], scales)]
    return graph.node('com.microsoft.DynamicQuantizeMatMul', [input, ...matrix, '', this.stored(`${name}.bias`)])
  }

  /** Of a matrix, and always at full precision. */
  exactDense(input: string, name: string): string {
    return this.graph.node('Gemm', [input, ...this.affine(name)], { transB: 1 })
  }

  /** All of a layer that follows its attention. */
  afterAttention(attention: string, residual: string, layer: string): string {
    const attended = this.addAndNormalise(attention, residual, `${layer}.attention.output`)
    const widened = this.graph.node('com.microsoft.Gelu', [this.dense(attended, `${layer}.intermediate.dense`)])
    return this.addAndNormalise(widened, attended, `${layer}.output`)
  }

  /** `shape` is `[1]` to keep the tokens' axis, and `[]` to drop it. */
  firstToken(input: string, shape: number[]): string {
    return this.graph.node('Gather', [input, this.graph.constant(shape, Int32Array.of(0))], { axis: 1 })
  }

  private addAndNormalise(input: string, residual: string, name: string): string {
    const sum = this.graph.node('Add', [this.dense(input, `${name}.dense`), residual])
    return this.normalised(sum, `${name}.LayerNorm`)
  }

  private affine(name: string): string[] {
    return [this.stored(`${name}.weight`), this.stored(`${name}.bias`)]
  }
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
