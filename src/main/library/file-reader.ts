import type { Stats } from 'node:fs'
import { lstat, open, readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { HEAD_BYTES, identifyFormat } from '../documents/identify'
import { EXTRACTOR_VERSION } from '../documents/version'
import type { Database } from '../store/database'
import { explainStorageFailure } from '../store/failures'
import { findKnownFile, type Reading, saveKnownFile } from '../store/sources'
import { readingOfError, skipped, unreadable } from './file-problems'
import { type FilesystemServer, LARGEST_SERVED_BYTES, RefusedError } from './filesystem-server'
import type { SnapshotOutcome, Snapshotter } from './snapshotter'

/** Reads one of the user's files into a snapshot. Whatever is wrong with the file comes back as its reading. */
export class FileReader {
  constructor(
    private readonly db: Database,
    private readonly snapshotter: Snapshotter,
  ) {}

  /** The server decides what lies inside its folder. With `remember`, an unchanged file is not read again. */
  inFolder(server: FilesystemServer, path: string, remember: boolean, signal: AbortSignal): Promise<Reading> {
    return accountFor(async () => {
      const own = await lstat(path)
      if (own.isSymbolicLink()) await server.admit(path)
      const stats = own.isSymbolicLink() ? await stat(path) : own
      if (stats.isDirectory()) return skipped('This is a link to a subfolder, which is read under its own name.')
      // The change time also moves for a new permission, or a copy that kept the old date.
      const fingerprint = [EXTRACTOR_VERSION, stats.size, stats.mtimeMs, stats.ctimeMs].join(' ')
      const known = findKnownFile(this.db, path, fingerprint)
      if (known) return known

      const outcome = await this.snapshot(path, stats, signal, () =>
        stats.size <= LARGEST_SERVED_BYTES ? server.read(path) : server.admit(path).then(() => readFile(path)),
      )
      const reading = readingOf(outcome)
      if (remember && (outcome.ok || outcome.cause !== 'crashed')) saveKnownFile(this.db, path, fingerprint, reading)
      return reading
    })
  }

  /** A file that the user handed over by name, wherever it is. */
  dropped(path: string, signal: AbortSignal): Promise<Reading> {
    return accountFor(async () => readingOf(await this.snapshot(path, await stat(path), signal, () => readFile(path))))
  }

  private async snapshot(
    path: string,
    stats: Stats,
    signal: AbortSignal,
    load: () => Promise<Uint8Array<ArrayBuffer>>,
  ): Promise<SnapshotOutcome> {
    signal.throwIfAborted()
    // Opening a pipe or a device could block for ever.
    if (!stats.isFile()) return { ok: false, cause: 'unsupported', reason: 'This is not an ordinary file.' }
    // Judged by its start first, so that a video is never loaded.
    const identity = identifyFormat(basename(path), await headOf(path), stats.size)
    return identity.ok
      ? this.snapshotter.take({ origin: path, name: basename(path), bytes: await load() }, signal)
      : identity
  }
}

/** Trouble with the user's file is data. Trouble with our own storage, or a cancelled run, is not. */
async function accountFor(read: () => Promise<Reading>): Promise<Reading> {
  try {
    return await read()
  } catch (error) {
    const isReadError = error instanceof Error && 'syscall' in error && explainStorageFailure(error) === null
    if (isReadError || error instanceof RefusedError) return readingOfError(error)
    throw error
  }
}

export function readingOf(outcome: SnapshotOutcome): Reading {
  if (outcome.ok) return { state: 'read', reason: outcome.warning, snapshotId: outcome.snapshotId }
  return outcome.cause === 'unsupported' ? skipped(outcome.reason) : unreadable(outcome.reason)
}

async function headOf(path: string): Promise<Uint8Array> {
  const file = await open(path)
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0)
    return buffer.subarray(0, bytesRead)
  } finally {
    await file.close()
  }
}
