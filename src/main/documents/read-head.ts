import { open } from 'node:fs/promises'
import { HEAD_BYTES } from './identify'

/** As much of a file as tells its format. */
export async function readHead(path: string | Buffer): Promise<Uint8Array> {
  const file = await open(path)
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0)
    return buffer.subarray(0, bytesRead)
  } finally {
    await file.close()
  }
}
