import { posix } from 'node:path'
import { crc32, inflateRawSync } from 'node:zlib'
import { fromBufferPromise, type Entry } from 'yauzl'
import { percentDecoded } from '../../../text/address'
import { createMeter, MEGABYTE, MOST_ARCHIVE_ENTRIES, MOST_UNPACKED_BYTES, OverLimit } from '../../limits'

const STORED = 0
const LOCAL_HEADER_BYTES = 30

/** A zip file whose parts are unpacked when asked for. Paths are matched in either case. */
export interface Archive {
  isEncrypted: boolean
  has(path: string): boolean
  /** Throws if the part is missing, damaged or over the limit. */
  read(path: string): Buffer
}

export async function openArchive(bytes: Uint8Array): Promise<Archive> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  // Many writers store names as UTF-8 without saying so.
  const zip = await fromBufferPromise(buffer, { decodeStrings: false }).catch(() => {
    throw new Error('its table of contents is missing, as when a file is cut short')
  })
  if (zip.entryCount > MOST_ARCHIVE_ENTRIES) {
    throw new OverLimit(`holds more than ${MOST_ARCHIVE_ENTRIES.toLocaleString('en-US')} parts`)
  }
  const entries = new Map<string, Entry>()
  for await (const entry of zip.eachEntry()) entries.set(keyOf(entry.fileNameRaw.toString()), entry)
  const count = createMeter(MOST_UNPACKED_BYTES, `unpacks to more than ${MOST_UNPACKED_BYTES / MEGABYTE} MB`)
  return {
    isEncrypted: entries.values().some((entry) => entry.isEncrypted()),
    has: (path) => entries.has(keyOf(path)),
    read(path) {
      const entry = entries.get(keyOf(path))
      if (!entry) throw new Error(`its part ${path} is missing`)
      count(entry.uncompressedSize)
      const content = unpack(buffer, entry)
      if (!content || crc32(content) !== entry.crc32) throw new Error(`its part ${path} is corrupt`)
      return content
    },
  }
}

/** Where a link in the part `from` leads. */
export function resolvePart(from: string, link: string): string {
  return posix.resolve('/', posix.dirname(from), percentDecoded(link.replace(/#.*/, ''))).slice(1)
}

function keyOf(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\//, '').normalize().toLowerCase()
}

/** Stops at the declared size, so a header that understates it gains nothing. */
function unpack(zip: Buffer, entry: Entry): Buffer | null {
  try {
    const header = entry.relativeOffsetOfLocalHeader
    const start = header + LOCAL_HEADER_BYTES + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28)
    const packed = zip.subarray(start, start + entry.compressedSize)
    if (entry.compressionMethod === STORED) return packed
    return inflateRawSync(packed, { maxOutputLength: entry.uncompressedSize || 1 })
  } catch {
    return null
  }
}
