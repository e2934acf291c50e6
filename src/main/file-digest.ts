import { createHash } from 'node:crypto'
import { open } from 'node:fs/promises'

const MOST_BYTES_A_READ = 2 ** 20

/** A file's SHA-256, in hex. */
export async function digestOfFile(path: string | Buffer, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256')
  const file = await open(path)
  try {
    // A stream would take a new buffer for each read, and over a folder that keeps the garbage collector busy.
    const buffer = Buffer.allocUnsafe(Math.min((await file.stat()).size + 1, MOST_BYTES_A_READ))
    for (;;) {
      signal?.throwIfAborted()
      const { bytesRead } = await file.read(buffer)
      if (bytesRead === 0) return hash.digest('hex')
      hash.update(buffer.subarray(0, bytesRead))
    }
  } finally {
    await file.close()
  }
}
