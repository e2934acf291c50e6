// The few messages of onnx.proto that a model needs. The numbers are that schema's field numbers.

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
export class OnnxGraph {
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
