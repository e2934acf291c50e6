import { openSync, readSync } from 'node:fs'
import { z } from 'zod'

const LENGTH_BYTES = 8
const LONGEST_HEADER = 2 ** 24

const entrySchema = z.object({
  dtype: z.enum(['F32', 'F16', 'BF16']),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
})
type Entry = z.infer<typeof entrySchema>

export interface Tensor {
  shape: number[]
  values: Float32Array
}

/** A file of weights, read piece by piece. It stays open for as long as the process lives. */
export class Safetensors {
  private readonly descriptor: number
  private readonly header: Record<string, unknown>
  private readonly dataStart: number

  constructor(path: string) {
    this.descriptor = openSync(path, 'r')
    const length = Number(this.fill(Buffer.alloc(LENGTH_BYTES), 0).readBigUInt64LE())
    if (length > LONGEST_HEADER) throw new Error('it is not a safetensors file')
    const header: unknown = JSON.parse(this.fill(Buffer.alloc(length), LENGTH_BYTES).toString())
    this.header = z.record(z.string(), z.unknown()).parse(header)
    this.dataStart = LENGTH_BYTES + length
  }

  has(name: string): boolean {
    return name in this.header
  }

  tensor(name: string): Tensor {
    const entry = this.locate(name)
    const size = entry.shape.reduce((a, b) => a * b, 1)
    return { shape: entry.shape, values: this.read(entry, [0], size) }
  }

  /** The given rows of a matrix, one after another. */
  rows(name: string, indices: number[]): Float32Array {
    const entry = this.locate(name)
    const [height = 0, width = 0] = entry.shape
    const missing = indices.find((index) => index >= height)
    if (missing !== undefined) throw new Error(`${name} has no row ${missing}`)
    return this.read(entry, indices, width)
  }

  private read({ dtype, data_offsets: [offset] }: Entry, rows: number[], width: number): Float32Array {
    const stored = new { F32: Float32Array, F16: Float16Array, BF16: Uint16Array }[dtype](rows.length * width)
    for (const [at, row] of rows.entries()) {
      const position = this.dataStart + offset + row * width * stored.BYTES_PER_ELEMENT
      this.fill(stored.subarray(at * width, (at + 1) * width), position)
    }
    if (stored instanceof Uint16Array) return fromBfloat16(stored)
    return stored instanceof Float32Array ? stored : new Float32Array(stored)
  }

  private locate(name: string): Entry {
    const entry = entrySchema.safeParse(this.header[name]).data
    if (!entry) throw new Error(`it has no 16- or 32-bit tensor ${name}`)
    return entry
  }

  private fill<View extends NodeJS.ArrayBufferView>(view: View, position: number): View {
    if (readSync(this.descriptor, view, 0, view.byteLength, position) < view.byteLength)
      throw new Error('its file is cut short')
    return view
  }
}

/** Each is the upper half of a 32-bit float. */
function fromBfloat16(halves: Uint16Array): Float32Array {
  const bits = new Int32Array(halves.length)
  for (let at = 0; at < halves.length; at++) bits[at] = (halves[at] ?? 0) << 16
  return new Float32Array(bits.buffer)
}
