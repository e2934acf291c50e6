import { readFile } from 'node:fs/promises'
import { createRequire as requireFrom } from 'node:module'
import { init, type Methods } from '@embedpdf/pdfium'
import { z } from 'zod'
import type { Size } from '../../paged'

/** PDFium's C functions, which take and return addresses and numbers. The package's wrappers are slow per character. */
type Api = Record<keyof Methods | 'malloc' | 'free', (...args: number[]) => number>

const CODE = await WebAssembly.compile(
  await readFile(requireFrom(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm')),
)
const SCRATCH_BYTES = 4096

const exportsSchema = z.object({ memory: z.instanceof(WebAssembly.Memory) })

/** One running copy of PDFium. Each file gets its own, so whatever a file does to it goes when the file does. */
export interface Pdfium {
  api: Api
  /** The address of a few kilobytes for a call to put its results in. */
  scratch: number
  /** Any call may move the memory, so a view is good only until the next. */
  view(): DataView
  bytesAt(address: number, length: number): Uint8Array
  /** Copies 32-bit fields into memory that is never freed. */
  struct(...fields: number[]): number
  string(text: string): number
  /** The address of a function for PDFium to call. `signature` is Emscripten's: the result's type, then the arguments'. */
  callback(signature: string, run: (...args: number[]) => number): number
  /** The result of a function that fills a buffer and returns the length that it needs, terminator included. */
  textFrom(encoding: 'utf8' | 'utf16le', fill: (buffer: number, length: number) => number): string
}

/** A loaded page, good only inside `PdfFile.withPage`. */
export interface Page extends Size {
  pdfium: Pdfium
  handle: number
  /** The handle of its file. */
  document: number
  /** From 1. */
  number: number
}

export async function startPdfium(): Promise<Pdfium> {
  let exported: unknown
  const { pdfium: runtime } = await init({
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(CODE, imports)
      exported = instance.exports
      receive(instance)
      return instance.exports
    },
  })
  const { memory } = exportsSchema.parse(exported)
  // Each instance's exports have a hidden class of their own, which doubles the cost of a call. Copies do not.
  const api = Object.fromEntries(Object.entries(exported as Api)) as Api
  api.PDFiumExt_Init()
  const scratch = api.malloc(SCRATCH_BYTES)
  let view = new DataView(memory.buffer)
  let probe = new Uint8Array(memory.buffer)

  const pdfium: Pdfium = {
    api,
    scratch,
    view() {
      // Growing the memory empties every array over it, which is far quicker to notice than asking for the buffer.
      if (probe.length === 0) [view, probe] = [new DataView(memory.buffer), new Uint8Array(memory.buffer)]
      return view
    },
    bytesAt: (address, length) => new Uint8Array(memory.buffer, address >>> 0, length),
    struct(...fields) {
      const address = api.malloc(fields.length * 4)
      fields.forEach((field, index) => pdfium.view().setUint32(address + index * 4, field, true))
      return address
    },
    string(text) {
      const bytes = Buffer.from(`${text}\0`)
      const address = api.malloc(bytes.length)
      pdfium.bytesAt(address, bytes.length).set(bytes)
      return address
    },
    callback: (signature, run) => runtime.addFunction(run, signature),
    textFrom(encoding, fill) {
      const length = fill(scratch, SCRATCH_BYTES)
      const buffer = length > SCRATCH_BYTES ? api.malloc(length) : scratch
      if (buffer !== scratch) fill(buffer, length)
      const text = Buffer.from(pdfium.bytesAt(buffer, length)).toString(encoding).replaceAll('\0', '')
      if (buffer !== scratch) api.free(buffer)
      return text
    },
  }
  return pdfium
}
