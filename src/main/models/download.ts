import { constants } from 'node:fs'
import { mkdir, open, rm, type FileHandle } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf, UserError } from '@shared/errors'
import { digestOfFile, freeBytes, moveFile, sizeOf } from '../platform/files'
import type { Host } from '../platform/host'
import { absolutePath } from '../platform/paths'

interface Download extends Pick<HubFile, 'bytes' | 'sha256'> {
  url: string
  path: string
}

export interface DownloadOptions {
  fetch: typeof fetch
  signal: AbortSignal
  /** Called before each request and each write. It throws to stop the download. */
  check?: () => void
  stallMs?: number
  retryMs?: number
  freeBytes?: (folder: string) => Promise<number>
}

/** Tries in a row that downloaded nothing new. */
const MOST_FRUITLESS_TRIES = 3
/** The database usually shares the disk. */
const SPARE_BYTES = 200e6

/**
 * Goes on from whatever part is on disk. The file appears at `path` only once its checksum is right. Several processes
 * may fetch one file at once: they write the same bytes to the same places, and the first to finish ends the others.
 */
export async function download(job: Download, options: DownloadOptions): Promise<void> {
  const [folder, part] = [dirname(job.path), partOf(job.path)]
  try {
    await mkdir(folder, { recursive: true })
    if (sizeOf(part) > job.bytes) await rm(part)
    await checkSpace(folder, job.bytes - sizeOf(part), options)
    await receiveAll(job, options)
    if (isInPlace(job)) return await rm(part, { force: true })
    if ((await digestOfFile(part, options.signal)) !== job.sha256) {
      await rm(part, { force: true })
      throw new UserError('The downloaded file failed its checksum, and was removed. Download it again.')
    }
    moveFile(part, job.path)
  } catch (error) {
    options.signal.throwIfAborted()
    if (!isInPlace(job)) throw error instanceof UserError ? error : diskProblem(error, folder)
  }
}

function isInPlace({ path, bytes }: Download): boolean {
  return sizeOf(path) === bytes
}

async function checkSpace(folder: string, wanted: number, options: DownloadOptions): Promise<void> {
  const free = await (options.freeBytes ?? freeBytes)(folder)
  if (wanted === 0 || free >= wanted + SPARE_BYTES) return
  throw new UserError(
    `The model needs ${gigabytes(wanted + SPARE_BYTES)} in ${folder}, which has ${gigabytes(free)} free. ` +
      'Make room, or set FOOTNOTE_MODELS_DIR to a folder on another disk.',
  )
}

async function receiveAll(job: Download, options: DownloadOptions): Promise<void> {
  const { signal, retryMs = 2_000 } = options
  const part = partOf(job.path)
  let furthest = sizeOf(part)
  let fruitless = 0
  while (furthest < job.bytes) {
    let reason = 'the connection closed early'
    try {
      await receive(job, options)
    } catch (error) {
      if (signal.aborted || error instanceof UserError) throw error
      reason = messageOf(error instanceof Error && error.cause ? error.cause : error)
    }
    if (isInPlace(job)) return
    const size = sizeOf(part)
    fruitless = size > furthest ? 0 : fruitless + 1
    furthest = Math.max(furthest, size)
    if (fruitless === MOST_FRUITLESS_TRIES) {
      const percent = Math.floor((100 * size) / job.bytes)
      throw new UserError(`The download stopped at ${percent}% (${reason}). Check your connection, then resume it.`)
    }
    await sleep(retryMs * fruitless, undefined, { signal })
  }
}

/** One connection. Rejects with a `UserError` where another would do no better. */
async function receive(job: Download, { fetch, signal, check, stallMs = 60_000 }: DownloadOptions): Promise<void> {
  check?.()
  const part = partOf(job.path)
  const from = sizeOf(part)
  const connection = new AbortController()
  const stall = setTimeout(() => connection.abort(new Error('the server stopped sending')), stallMs)
  const failOnDisk = (error: unknown): never => {
    throw diskProblem(error, dirname(part))
  }
  try {
    const response = await fetch(job.url, {
      // A range counts the bytes as they are sent, so they must not be compressed.
      headers: { 'accept-encoding': 'identity', ...(from > 0 && { range: `bytes=${from}-` }) },
      cache: 'no-store',
      signal: AbortSignal.any([signal, connection.signal]),
    })
    let position = startOf(response, job, from)
    // Neither emptied nor appended to, since another process may be writing it too.
    const file = await open(part, constants.O_WRONLY | constants.O_CREAT).catch(failOnDisk)
    try {
      for await (const chunk of response.body ?? []) {
        check?.()
        if (isInPlace(job)) return
        if (position + chunk.length > job.bytes) throw wrongFile(job)
        await writeAt(file, chunk, position).catch(failOnDisk)
        position += chunk.length
        stall.refresh()
      }
      await file.sync().catch(failOnDisk)
    } finally {
      await file.close()
    }
  } finally {
    clearTimeout(stall)
    connection.abort()
  }
}

/** A write may be short, as the last one before a disk fills is. */
async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten
  }
}

/** The byte at which the body starts: a server may ignore the range and send everything. */
function startOf({ status, headers }: Response, job: Download, from: number): number {
  if (status === 408 || status === 429 || status >= 500) throw new Error(`the server answered ${status}`)
  if (status !== 200 && status !== 206) {
    throw new UserError(
      `${new URL(job.url).host} refused the download (${status}). ` +
        'Try again later, or set HF_ENDPOINT to a mirror.',
    )
  }
  // Checked before the part is opened, so that a hotel's sign-in page cannot replace it.
  const isExpected =
    status === 206
      ? headers
          .get('content-range')
          ?.match(/^bytes (\d+)-\d+\/(\d+)$/)
          ?.slice(1)
          .join() === `${from},${job.bytes}`
      : Number(headers.get('content-length') ?? job.bytes) === job.bytes
  if (!isExpected || headers.get('content-type')?.startsWith('text/html')) throw wrongFile(job)
  return status === 206 ? from : 0
}

function wrongFile({ url }: Download): UserError {
  return new UserError(
    `${new URL(url).host} sent something other than the model. If this network has a sign-in page, sign in and resume.`,
  )
}

function diskProblem(error: unknown, folder: string): UserError {
  return new UserError(
    codeOf(error) === 'ENOSPC'
      ? `The disk that holds ${folder} is full. Make room, then resume the download.`
      : `The model could not be saved in ${folder} (${messageOf(error)}). Fix that, or set FOOTNOTE_MODELS_DIR.`,
  )
}

function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`
}

/** One file on the hub, pinned so that neither its publisher nor a mirror can change it. */
export interface HubFile {
  repository: string
  revision: string
  file: string
  bytes: number
  sha256: string
}

export function addressOf({ repository, revision, file }: HubFile, endpoint = 'https://huggingface.co'): string {
  if (!/^https?:/.test(URL.parse(endpoint)?.protocol ?? ''))
    throw new UserError('HF_ENDPOINT is not a web address. Start it with https://, or unset it.')
  return `${endpoint.replace(/\/+$/, '')}/${repository}/resolve/${revision}/${file}`
}

export function modelsFolderOf({ env, home }: Pick<Host, 'env' | 'home'>): string {
  return env.FOOTNOTE_MODELS_DIR ? absolutePath(env.FOOTNOTE_MODELS_DIR) : join(home, 'models')
}

/** Where a file grows until its checksum has been verified. */
export function partOf(path: string): string {
  return `${path}.part`
}
