import { rm } from 'node:fs/promises'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import type { BuiltinModel } from '@shared/contract/providers'
import { messageOf, UserError } from '@shared/errors'
import type { Host } from '../../platform/host'
import { download, type DownloadOptions } from '../download'
import { addressOf, modelsFolderOf, partOf, sizeOf } from '../model-files'
import { CATALOGUE, recommendedFor, type CatalogueEntry } from './catalogue'

export interface ShelfOptions extends Pick<DownloadOptions, 'stallMs' | 'retryMs' | 'freeBytes'> {
  catalogue?: readonly CatalogueEntry[]
}

/** The catalogue's files on this machine. Their state is read from the disk, so it outlives a restart. */
export class Shelf {
  private readonly catalogue: readonly CatalogueEntry[]
  private readonly active = new Map<string, { controller: AbortController; ended: Promise<void> }>()
  private readonly problems = new Map<string, string>()

  constructor(
    private readonly host: Pick<Host, 'env' | 'home' | 'fetch'>,
    private readonly isLocalOnly: () => boolean,
    private readonly options: ShelfOptions = {},
  ) {
    this.catalogue = options.catalogue ?? CATALOGUE
  }

  list(): BuiltinModel[] {
    const recommended = recommendedFor(totalmem(), this.catalogue)
    return this.catalogue.map(({ id, label, bytes }) => {
      const isReady = this.isReady(id)
      const receivedBytes = isReady ? bytes : Math.min(bytes, sizeOf(partOf(this.pathOf(id))))
      const unfinished = this.active.has(id) ? 'downloading' : receivedBytes > 0 ? 'paused' : 'absent'
      return {
        id,
        label,
        bytes,
        isRecommended: id === recommended?.id,
        state: isReady ? 'ready' : unfinished,
        receivedBytes,
        problem: isReady ? null : (this.problems.get(id) ?? null),
      }
    })
  }

  has(id: string): boolean {
    return this.catalogue.some((entry) => entry.id === id)
  }

  pathOf(id: string): string {
    return join(modelsFolderOf(this.host), this.entryOf(id).file)
  }

  start(id: string): void {
    const entry = this.entryOf(id)
    if (this.active.has(id) || this.isReady(id)) return
    const check = (): void => {
      if (this.isLocalOnly())
        throw new UserError(
          'Local only blocks downloads. Switch it off for a while, or choose a GGUF file of your own.',
        )
    }
    check()
    const url = addressOf(entry, this.host.env.HF_ENDPOINT)

    const controller = new AbortController()
    const { signal } = controller
    this.problems.delete(id)
    const job = { ...entry, url, path: this.pathOf(id) }
    const ended = download(job, { ...this.options, fetch: this.host.fetch, signal, check })
      .catch((error: unknown) => {
        if (!signal.aborted) this.problems.set(id, messageOf(error))
      })
      .finally(() => this.active.delete(id))
    this.active.set(id, { controller, ended })
  }

  async pause(id: string): Promise<void> {
    const running = this.active.get(this.entryOf(id).id)
    running?.controller.abort()
    await running?.ended
  }

  async remove(id: string): Promise<void> {
    await this.pause(id)
    this.problems.delete(id)
    const path = this.pathOf(id)
    try {
      for (const file of [path, partOf(path)]) await rm(file, { force: true })
    } catch (error) {
      throw new UserError(`${path} could not be removed (${messageOf(error)}). Close whatever uses it, and try again.`)
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.active.keys()].map((id) => this.pause(id)))
  }

  private isReady(id: string): boolean {
    return sizeOf(this.pathOf(id)) === this.entryOf(id).bytes
  }

  private entryOf(id: string): CatalogueEntry {
    const entry = this.catalogue.find((candidate) => candidate.id === id)
    if (entry) return entry
    throw new UserError(`There is no built-in model “${id}”. Use ${this.catalogue.map(({ id }) => id).join(', ')}.`)
  }
}
