import { EventEmitter } from 'node:events'
import type { Handlers } from '@shared/contract/ipc'
import { searchSettingsSchema, type LocalModel, type SearchModels, type SearchSettings } from '@shared/contract/library'
import { shorten } from '@shared/format/words'
import type { Host } from '../../platform/host'
import { untilAborted } from '../../platform/time'
import type { Database } from '../../store/database'
import { loadSettings, storeSettings } from '../../store/settings'
import {
  EncoderDownloads,
  ENCODERS,
  type DownloadsOptions,
  type EncoderCatalogue,
  type EncoderEntry,
} from './downloads'
import { centredEmbedder, entailmentBy } from './embedder'
import type { Input } from './protocol'
import { EncoderRuntime, type RuntimeOptions, type Urgency } from './runtime'
import type { Checker, Embedder, LocalModels, Reranker } from './types'

export interface EncoderOptions extends DownloadsOptions, RuntimeOptions {
  catalogue?: EncoderCatalogue
}

const DOING_WITHOUT = { embedder: 'Search goes by keywords, not by meaning', reranker: 'Results are not reranked' }

/** The local embedding, reranking and claim-checking models. Files already on disk are used unless the user said no. */
export class Encoders implements LocalModels {
  readonly handlers: Handlers<'getSearchModels' | 'chooseSearchModels'> = {
    getSearchModels: () => this.view(),
    chooseSearchModels: (choice) => this.choose(choice).then(() => undefined),
  }
  readonly checker: Checker
  private readonly changes = new EventEmitter<{ change: [] }>().setMaxListeners(0)
  private readonly embedders = new Map<EncoderEntry, Embedder>()
  private readonly catalogue: EncoderCatalogue
  private readonly downloads: EncoderDownloads
  private readonly runtime: EncoderRuntime

  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'env' | 'home' | 'fetch' | 'fork'>,
    isLocalOnly: () => boolean,
    options: EncoderOptions = {},
  ) {
    this.catalogue = options.catalogue ?? ENCODERS
    this.downloads = new EncoderDownloads(host, isLocalOnly, () => this.changes.emit('change'), options)
    this.runtime = new EncoderRuntime(host, options)
    const { checker } = this.catalogue
    this.checker = {
      prepare: (signal, onProgress) => this.prepareChecker(signal, onProgress),
      entail: entailmentBy(checker, async (...job) => (this.isUsable(checker) ? this.run(checker, ...job) : null)),
    }
  }

  embedder(): Embedder | null {
    const entry = this.catalogue.embedders[currentChoice(this.db, this.host.env).embedder]
    if (!this.isUsable(entry)) return null
    const embedder = this.embedders.get(entry) ?? centredEmbedder(entry, (...job) => this.run(entry, ...job))
    this.embedders.set(entry, embedder)
    return embedder
  }

  reranker(): Reranker | null {
    const choice = currentChoice(this.db, this.host.env).embedder
    const entry = this.catalogue.rerankers[choice]
    if (!this.isUsable(entry)) return null
    return {
      isMultilingual: choice === 'multilingual',
      score: async (query, texts, signal) => {
        const pairs = texts.map((text): Input => [query, text])
        return (await this.run(entry, pairs, 'now', signal))?.map(([logit = 0]) => logit) ?? null
      },
    }
  }

  async prepare(signal: AbortSignal, onProgress?: (receivedBytes: number, totalBytes: number) => void): Promise<void> {
    const stop = this.onChange(() => {
      const { models } = this.view()
      const sum = (field: 'receivedBytes' | 'totalBytes'): number => models.reduce((all, one) => all + one[field], 0)
      onProgress?.(sum('receivedBytes'), sum('totalBytes'))
    })
    await untilAborted(this.obtainWanted(), signal).finally(stop)
  }

  notes(): string[] {
    const { consent, models } = this.view()
    return models.flatMap(({ role, name, state, problem }) => {
      if (consent === 'off' || state === 'ready' || (consent === 'unasked' && problem === null)) return []
      const why = state === 'downloading' ? 'is still downloading.' : 'has not been downloaded.'
      return `${DOING_WITHOUT[role]}: ${name} ${problem === null ? why : `is unavailable. ${problem}`}`
    })
  }

  onChange(listener: () => void): () => void {
    this.changes.on('change', listener)
    return () => void this.changes.off('change', listener)
  }

  async close(): Promise<void> {
    this.changes.removeAllListeners()
    await Promise.all([this.downloads.pauseAllBut([]), this.runtime.close()])
  }

  private async prepareChecker(...[signal, onProgress]: Parameters<Checker['prepare']>): Promise<string | null> {
    const entry = this.catalogue.checker
    const status = (): LocalModel => this.downloads.statusOf(entry)
    if (this.consentTo(entry) === 'on' && status().state !== 'failed') {
      const stop = this.onChange(() => onProgress?.(status().receivedBytes, status().totalBytes))
      await untilAborted(this.downloads.obtain(entry), signal).finally(stop)
    }
    return status().problem
  }

  private view(): SearchModels {
    const choice = currentChoice(this.db, this.host.env)
    const models: SearchModels['models'] = [
      { role: 'embedder', ...this.downloads.statusOf(this.catalogue.embedders[choice.embedder]) },
      { role: 'reranker', ...this.downloads.statusOf(this.catalogue.rerankers[choice.embedder]) },
    ]
    return { ...choice, models, checker: this.downloads.statusOf(this.catalogue.checker) }
  }

  private async choose(choice: Partial<SearchSettings>): Promise<void> {
    saveChoice(this.db, this.host.env, choice)
    const { checker } = this.catalogue
    // Allowed by a variable, the download waits for the first claim. Chosen by the user, it starts now.
    const isAskedFor = choice.checking === 'on' || this.downloads.statusOf(checker).state === 'downloading'
    const wanted = [...this.wanted(), ...(isAskedFor && this.consentTo(checker) === 'on' ? [checker] : [])]
    await Promise.all([this.downloads.pauseAllBut(wanted), this.runtime.unload()])
    this.downloads.clearFailure()
    for (const entry of wanted) void this.downloads.obtain(entry)
    this.changes.emit('change')
  }

  /** The search models that may be downloaded. */
  private wanted(): EncoderEntry[] {
    const { consent, embedder } = currentChoice(this.db, this.host.env)
    return consent === 'on' ? [this.catalogue.embedders[embedder], this.catalogue.rerankers[embedder]] : []
  }

  /**
   * A failed download is retried only when chosen again or at a restart, or a change listener would retry it for ever.
   */
  private async obtainWanted(): Promise<void> {
    const hopeful = this.wanted().filter((entry) => this.downloads.statusOf(entry).state !== 'failed')
    await Promise.all(hopeful.map((entry) => this.downloads.obtain(entry)))
  }

  private consentTo(entry: EncoderEntry): SearchSettings['consent'] {
    const { consent, checking } = currentChoice(this.db, this.host.env)
    return entry === this.catalogue.checker ? checking : consent
  }

  private isUsable(entry: EncoderEntry): boolean {
    return this.consentTo(entry) !== 'off' && this.downloads.statusOf(entry).state === 'ready'
  }

  private async run(
    entry: EncoderEntry,
    inputs: Input[],
    urgency: Urgency,
    signal: AbortSignal,
  ): Promise<Float32Array[] | null> {
    const { heads, maxTokens, isRoberta } = entry
    const model = { folder: this.downloads.folderOf(entry), heads, maxTokens, isRoberta }
    const reply = await this.runtime.run({ model, inputs }, urgency, signal)
    if (reply.type === 'done') return reply.outputs
    const reason = shorten(reply.reason, 200)
    if (reply.part === 'process') {
      this.downloads.suspend(entry, `It failed (${reason}), and will be tried again shortly.`)
      return null
    }
    const problem =
      reply.part === 'runtime'
        ? `It cannot run here (${reason}). Install Footnote with its optional packages.`
        : `It failed (${reason}). Restart Footnote or, if that does not help, delete ${model.folder}.`
    this.downloads.markFailed(entry, problem)
    return null
  }
}

const UNASKED: SearchSettings = { consent: 'unasked', embedder: 'english', checking: 'unasked' }

/** What the user chose, with FOOTNOTE_LOCAL_MODELS applied. */
function currentChoice(db: Database, env: Host['env']): SearchSettings & { isOverridden: boolean } {
  const saved = savedChoice(db)
  const variable = env.FOOTNOTE_LOCAL_MODELS?.trim().toLowerCase()
  const forced = variable === 'download' ? 'on' : variable === 'off' ? 'off' : null
  return {
    ...saved,
    consent: forced ?? saved.consent,
    checking: forced ?? saved.checking,
    isOverridden: forced !== null,
  }
}

/** A choice that comes from the variable is not saved, so it ends when the variable is unset. */
function saveChoice(db: Database, env: Host['env'], change: Partial<SearchSettings>): void {
  const saved = savedChoice(db)
  const { consent = saved.consent, checking = saved.checking } = currentChoice(db, env).isOverridden ? {} : change
  storeSettings(db, { searchModels: { consent, checking, embedder: change.embedder ?? saved.embedder } })
}

function savedChoice(db: Database): SearchSettings {
  return { ...UNASKED, ...searchSettingsSchema.partial().catch({}).parse(loadSettings(db).searchModels) }
}
