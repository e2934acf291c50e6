import { rm } from 'node:fs/promises'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import type { BuiltinModel } from '@shared/contract/providers'
import { messageOf, UserError } from '@shared/errors'
import { sizeOf } from '../../platform/files'
import type { Host } from '../../platform/host'
import { addressOf, download, modelsFolderOf, partOf, type DownloadOptions, type HubFile } from '../download'

export interface DownloadsOptions extends Pick<DownloadOptions, 'stallMs' | 'retryMs' | 'freeBytes'> {
  catalogue?: readonly CatalogueEntry[]
}

/** The catalogue's files on this machine. Their state is read from the disk, so it outlives a restart. */
export class BuiltinDownloads {
  private readonly catalogue: readonly CatalogueEntry[]
  private readonly active = new Map<string, { controller: AbortController; ended: Promise<void> }>()
  private readonly problems = new Map<string, string>()

  constructor(
    private readonly host: Pick<Host, 'env' | 'home' | 'fetch'>,
    private readonly isLocalOnly: () => boolean,
    private readonly options: DownloadsOptions = {},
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

interface CatalogueEntry extends HubFile {
  id: string
  label: string
  /** The least RAM with which this is the recommended model. */
  fromMemory: number
}

const GIB = 2 ** 30

/** Smallest first. A machine reports a little less memory than it was sold with, hence 7 and 30. */
export const CATALOGUE: readonly CatalogueEntry[] = [
  {
    id: 'qwen3.5-2b',
    label: 'Qwen3.5 2B',
    fromMemory: 0,
    repository: 'unsloth/Qwen3.5-2B-GGUF',
    revision: 'f6d5376be1edb4d416d56da11e5397a961aca8ae',
    file: 'Qwen3.5-2B-Q4_K_M.gguf',
    bytes: 1_280_835_840,
    sha256: 'aaf42c8b7c3cab2bf3d69c355048d4a0ee9973d48f16c731c0520ee914699223',
  },
  {
    id: 'qwen3.5-4b',
    label: 'Qwen3.5 4B',
    fromMemory: 7 * GIB,
    repository: 'unsloth/Qwen3.5-4B-GGUF',
    revision: 'e87f176479d0855a907a41277aca2f8ee7a09523',
    file: 'Qwen3.5-4B-Q4_K_M.gguf',
    bytes: 2_740_937_888,
    sha256: '00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4',
  },
  {
    id: 'qwen3.5-9b',
    label: 'Qwen3.5 9B',
    fromMemory: 30 * GIB,
    repository: 'unsloth/Qwen3.5-9B-GGUF',
    revision: '3885219b6810b007914f3a7950a8d1b469d598a5',
    file: 'Qwen3.5-9B-Q4_K_M.gguf',
    bytes: 5_680_522_464,
    sha256: '03b74727a860a56338e042c4420bb3f04b2fec5734175f4cb9fa853daf52b7e8',
  },
]

export function recommendedFor(
  memoryBytes: number,
  catalogue: readonly CatalogueEntry[] = CATALOGUE,
): CatalogueEntry | undefined {
  return catalogue.findLast(({ fromMemory }) => fromMemory <= memoryBytes)
}
