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

// Protobuf encoding of the few messages in onnx.proto that a model needs, by that schema's field numbers.

/** In pieces, so that the weights are copied once and not at each level of nesting. */
type Message = Uint8Array[]
type Field = [number: number, value: number | string | Message]
type Values = Float32Array | Int8Array | Int32Array | BigInt64Array
type Attributes = Record<string, number | number[] | { float: number }>

const IR_VERSION = 8
const OPSETS = { '': 17, 'com.microsoft': 1 }
const ELEMENT = { float: 1, int8: 3, int32: 6, int64: 7 }
const ATTRIBUTE = { float: 1, int: 2, ints: 7 }
const WIRE = { varint: 0, bytes: 2, fixed32: 5 }

/** Writes an ONNX model. Each method returns the name of the value that it adds. */
class OnnxGraph {
  private readonly fields: Field[] = []

  /** In any shape. */
  input(name: string, element: keyof typeof ELEMENT = 'float'): string {
    this.fields.push([11, typedValue(name, element)])
    return name
  }

  constant(shape: number[], values: Values): string {
    const name = this.newName()
    const sizes = shape.map((size): Field => [1, size])
    this.fields.push([5, message(...sizes, [2, ELEMENT[elementOf(values)]], [8, name], [9, [bytesOf(values)]])])
    return name
  }

  /** `operator` may start with its domain, as in `com.microsoft.Gelu`. An empty name leaves an input out. */
  node(operator: string, inputs: string[], attributes: Attributes = {}, output: string = this.newName()): string {
    const dot = operator.lastIndexOf('.')
    const node = message(
      ...inputs.map((input): Field => [1, input]),
      [2, output],
      [4, operator.slice(dot + 1)],
      ...Object.entries(attributes).map(([name, value]): Field => [5, attribute(name, value)]),
      [7, operator.slice(0, Math.max(0, dot))],
    )
    this.fields.push([1, node])
    return output
  }

  /** The model's bytes, with `value` as its one output. */
  finish(value: string, outputName: string): Uint8Array {
    this.node('Identity', [value], {}, outputName)
    const graph = message(...this.fields, [2, 'graph'], [12, typedValue(outputName, 'float')])
    const opsets = Object.entries(OPSETS).map(([domain, version]): Field => [8, message([1, domain], [2, version])])
    return Buffer.concat(message([1, IR_VERSION], [7, graph], ...opsets))
  }

  private newName(): string {
    return `v${this.fields.length}`
  }
}

function elementOf(values: Values): keyof typeof ELEMENT {
  if (values instanceof Float32Array) return 'float'
  if (values instanceof Int32Array) return 'int32'
  return values instanceof Int8Array ? 'int8' : 'int64'
}

function typedValue(name: string, element: keyof typeof ELEMENT): Message {
  return message([1, name], [2, message([1, message([1, ELEMENT[element]])])])
}

function attribute(name: string, value: Attributes[string]): Message {
  if (typeof value === 'number') return message([1, name], [3, value], [20, ATTRIBUTE.int])
  if (Array.isArray(value)) return message([1, name], ...value.map((int): Field => [8, int]), [20, ATTRIBUTE.ints])
  const float = [tag(2, WIRE.fixed32), bytesOf(Float32Array.of(value.float))]
  return [...message([1, name], [20, ATTRIBUTE.float]), ...float]
}

function message(...fields: Field[]): Message {
  return fields.flatMap(([number, value]) => {
    if (typeof value === 'number') return [tag(number, WIRE.varint), varint(value)]
    const pieces = typeof value === 'string' ? [Buffer.from(value)] : value
    return [tag(number, WIRE.bytes), varint(pieces.reduce((sum, { length }) => sum + length, 0)), ...pieces]
  })
}

function tag(number: number, wire: number): Uint8Array {
  return varint(number * 8 + wire)
}

function varint(value: number): Uint8Array {
  const bytes: number[] = []
  for (; value >= 0x80; value = Math.floor(value / 0x80)) bytes.push((value % 0x80) + 0x80)
  return Uint8Array.of(...bytes, value)
}

function bytesOf({ buffer, byteOffset, byteLength }: Values): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength)
}
