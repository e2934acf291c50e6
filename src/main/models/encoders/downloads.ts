import { join } from 'node:path'
import type { LocalModel, SearchSettings } from '@shared/contract/library'
import { messageOf, UserError } from '@shared/errors'
import { sizeOf } from '../../platform/files'
import type { Host } from '../../platform/host'
import { addressOf, download, modelsFolderOf, partOf, type DownloadOptions, type HubFile } from '../download'
import type { ModelSpec } from './protocol'
import type { Entailment } from './types'

const PROGRESS_EVERY_MS = 250
const FIRST_SUSPENSION_MS = 15_000
const LONGEST_SUSPENSION_MS = 3_600_000

export type DownloadsOptions = Pick<DownloadOptions, 'stallMs' | 'retryMs' | 'freeBytes'> & { suspendMs?: number }

/** The encoders' files on this machine. Their state is read from the disk, so it outlives a restart. */
export class EncoderDownloads {
  private readonly active = new Map<EncoderEntry, { controller: AbortController; ended: Promise<void> }>()
  private readonly problems = new Map<EncoderEntry, string>()
  private readonly suspensionsMs = new Map<EncoderEntry, number>()

  constructor(
    private readonly host: Pick<Host, 'env' | 'home' | 'fetch'>,
    private readonly isLocalOnly: () => boolean,
    private readonly onChange: () => void,
    private readonly options: DownloadsOptions,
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

  /** Marks the model as failed. It is not used until `clearFailure`. */
  markFailed(entry: EncoderEntry, problem: string): void {
    this.problems.set(entry, problem)
    this.onChange()
  }

  /** Suspends the model after a failure that may pass, such as low memory. Each suspension is twice as long. */
  suspend(entry: EncoderEntry, problem: string): void {
    if (this.problems.has(entry)) return
    const suspendMs = this.suspensionsMs.get(entry) ?? this.options.suspendMs ?? FIRST_SUSPENSION_MS
    this.suspensionsMs.set(entry, Math.min(2 * suspendMs, LONGEST_SUSPENSION_MS))
    this.markFailed(entry, problem)
    setTimeout(() => this.problems.delete(entry) && this.onChange(), suspendMs).unref()
  }

  clearFailure(): void {
    this.problems.clear()
  }

  /** Pauses the other downloads, keeping what has arrived. */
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

/** A BERT, a RoBERTa, an XLM-R or a DeBERTa, as its publisher put it on the hub. */
export interface EncoderEntry extends Pick<HubFile, 'repository' | 'revision'>, Omit<ModelSpec, 'folder'> {
  files: Pick<HubFile, 'file' | 'bytes' | 'sha256'>[]
}

export interface EmbedderEntry extends EncoderEntry {
  isMultilingual: boolean
  leastSimilarity: number
}

export interface CheckerEntry extends EncoderEntry {
  /** Which of its logits mean what. */
  labels: Record<keyof Entailment, number>
}

export interface EncoderCatalogue {
  embedders: Record<SearchSettings['embedder'], EmbedderEntry>
  rerankers: Record<SearchSettings['embedder'], EncoderEntry>
  checker: CheckerEntry
}

export const ENCODERS: EncoderCatalogue = {
  embedders: {
    english: {
      repository: 'ibm-granite/granite-embedding-30m-english',
      revision: '9b5b096411652ec1189c68fcfb90d0a82c5b45af',
      files: [
        {
          file: 'tokenizer.json',
          bytes: 1_355_881,
          sha256: '33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd',
        },
        {
          file: 'model.safetensors',
          bytes: 60_602_024,
          sha256: '3b1fcdc9c5eb954f603bc386474e321505ff29c6c67f21e3aa8db3d2d1a533cf',
        },
      ],
      heads: 12,
      maxTokens: 320,
      isRoberta: true,
      isMultilingual: false,
      leastSimilarity: 0.35,
    },
    multilingual: {
      repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
      revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
      files: [
        {
          file: 'tokenizer.json',
          bytes: 9_081_518,
          sha256: '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
        },
        {
          file: 'model.safetensors',
          bytes: 470_641_600,
          sha256: 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
        },
      ],
      heads: 12,
      maxTokens: 256,
      isMultilingual: true,
      // A question and its answer are less alike in two languages than in one.
      leastSimilarity: 0.15,
    },
  },
  rerankers: {
    english: {
      repository: 'cross-encoder/ms-marco-MiniLM-L6-v2',
      revision: '233902d25c440f23af6f7d6e94d2946bac0bee0a',
      files: [
        {
          file: 'tokenizer.json',
          bytes: 711_396,
          sha256: 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
        },
        {
          file: 'model.safetensors',
          bytes: 90_870_598,
          sha256: '821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae',
        },
      ],
      heads: 12,
      maxTokens: 320,
    },
    multilingual: {
      repository: 'cross-encoder/mmarco-mMiniLMv2-L12-H384-v1',
      revision: '1427fd652930e4ba29e8149678df786c240d8825',
      files: [
        {
          file: 'tokenizer.json',
          bytes: 17_082_660,
          sha256: '62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626',
        },
        {
          file: 'model.safetensors',
          bytes: 470_592_698,
          sha256: '5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4',
        },
      ],
      heads: 12,
      maxTokens: 320,
    },
  },
  checker: {
    repository: 'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli',
    revision: '6f5cf0a2b59cabb106aca4c287eed12e357e90eb',
    files: [
      {
        file: 'tokenizer.json',
        bytes: 8_656_646,
        sha256: '05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202',
      },
      {
        file: 'model.safetensors',
        bytes: 368_877_646,
        sha256: '06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707',
      },
    ],
    heads: 12,
    maxTokens: 512,
    labels: { implies: 0, denies: 2 },
  },
}

/** Also the name of its folder. */
function nameOf({ repository }: EncoderEntry): string {
  return repository.slice(repository.indexOf('/') + 1)
}
