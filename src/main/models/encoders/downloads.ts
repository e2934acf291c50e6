import { join } from 'node:path'
import type { LocalModel } from '@shared/contract/library'
import { messageOf, UserError } from '@shared/errors'
import type { Host } from '../../platform/host'
import { download, type DownloadOptions } from '../download'
import { addressOf, modelsFolderOf, partOf, sizeOf } from '../model-files'
import { nameOf, type EncoderEntry } from './catalogue'

const PROGRESS_EVERY_MS = 250
const FIRST_REST_MS = 15_000
const LONGEST_REST_MS = 3_600_000

export type ShelfOptions = Pick<DownloadOptions, 'stallMs' | 'retryMs' | 'freeBytes'> & { restMs?: number }

/** The encoders' files on this machine. Their state is read from the disk, so it outlives a restart. */
export class EncoderShelf {
  private readonly active = new Map<EncoderEntry, { controller: AbortController; ended: Promise<void> }>()
  private readonly problems = new Map<EncoderEntry, string>()
  private readonly restsMs = new Map<EncoderEntry, number>()

  constructor(
    private readonly host: Pick<Host, 'env' | 'home' | 'fetch'>,
    private readonly isLocalOnly: () => boolean,
    private readonly onChange: () => void,
    private readonly options: ShelfOptions,
  ) {}

  folderOf(entry: EncoderEntry): string {
    return join(modelsFolderOf(this.host), nameOf(entry))
  }

  statusOf(entry: EncoderEntry): LocalModel {
    let [receivedBytes, totalBytes] = [0, 0]
    for (const { file, bytes } of entry.files) {
      const path = join(this.folderOf(entry), file)
      receivedBytes += sizeOf(path) === bytes ? bytes : Math.min(bytes, sizeOf(partOf(path)))
      totalBytes += bytes
    }
    const problem = this.problems.get(entry) ?? null
    const unfinished = this.active.has(entry) ? 'downloading' : 'absent'
    const state = problem !== null ? 'failed' : this.missingOf(entry).length === 0 ? 'ready' : unfinished
    return { name: nameOf(entry), state, receivedBytes, totalBytes, problem }
  }

  /** Starts or joins its download. Never rejects: a failure shows in its status. */
  obtain(entry: EncoderEntry): Promise<void> {
    const running = this.active.get(entry)
    if (running || this.missingOf(entry).length === 0) return running?.ended ?? Promise.resolve()
    this.problems.delete(entry)
    const controller = new AbortController()
    const progress = setInterval(this.onChange, PROGRESS_EVERY_MS)
    const ended = this.downloadAll(entry, controller.signal)
      .catch((error: unknown) => {
        if (!controller.signal.aborted) this.problems.set(entry, messageOf(error))
      })
      .finally(() => {
        clearInterval(progress)
        this.active.delete(entry)
        this.onChange()
      })
    this.active.set(entry, { controller, ended })
    return ended
  }

  /** It is not used again until `forgive`. */
  blame(entry: EncoderEntry, problem: string): void {
    this.problems.set(entry, problem)
    this.onChange()
  }

  /** For trouble that may pass, such as a shortage of memory. Each rest is twice as long as the last. */
  rest(entry: EncoderEntry, problem: string): void {
    if (this.problems.has(entry)) return
    const restMs = this.restsMs.get(entry) ?? this.options.restMs ?? FIRST_REST_MS
    this.restsMs.set(entry, Math.min(2 * restMs, LONGEST_REST_MS))
    this.blame(entry, problem)
    setTimeout(() => this.problems.delete(entry) && this.onChange(), restMs).unref()
  }

  forgive(): void {
    this.problems.clear()
  }

  /** What has arrived is kept. */
  async pauseAllBut(wanted: EncoderEntry[]): Promise<void> {
    const unwanted = [...this.active].flatMap(([entry, running]) => (wanted.includes(entry) ? [] : running))
    for (const { controller } of unwanted) controller.abort()
    await Promise.all(unwanted.map(({ ended }) => ended))
  }

  private missingOf(entry: EncoderEntry): EncoderEntry['files'] {
    return entry.files.filter(({ file, bytes }) => sizeOf(join(this.folderOf(entry), file)) !== bytes)
  }

  private async downloadAll(entry: EncoderEntry, signal: AbortSignal): Promise<void> {
    const check = (): void => {
      if (this.isLocalOnly()) throw new UserError('Local only blocks downloads. Switch it off for a while.')
    }
    for (const file of this.missingOf(entry)) {
      const url = addressOf({ ...entry, ...file }, this.host.env.HF_ENDPOINT)
      const job = { ...file, url, path: join(this.folderOf(entry), file.file) }
      await download(job, { ...this.options, fetch: this.host.fetch, signal, check })
    }
  }
}
