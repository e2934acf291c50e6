import { DEFAULT_LIMITS } from '@shared/depth'
import { UserError } from '@shared/errors'
import { providerIdSchema } from '@shared/providers'
import { type KeyName, keyNameSchema, type Settings, settingsSchema, type SettingsView } from '@shared/settings'
import type { Host } from '../host'
import type { Database } from '../store/database'
import { loadSettings, storeSettings } from '../store/settings'
import { Access, type BuiltinShelf, checkKey, isProvider } from './access'
import { readAddress } from './addresses'
import { overridesIn } from './model-choice'
import { statusOf } from './provider-status'
import { Secrets } from './secrets'

const DEFAULTS: Settings = {
  theme: 'system',
  isSetUp: false,
  models: [],
  readerModel: null,
  addresses: {},
  prices: {},
  cap: { costUsd: null, tokens: null },
  localOnly: false,
  tracing: false,
  contextTokens: 32_000,
  limits: DEFAULT_LIMITS,
  acceptScore: 8,
  searxngUrl: '',
}

/** The saved settings, the saved keys and the variables, read afresh each time. */
export class Preferences {
  readonly access: Access
  private readonly secrets: Secrets

  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'home' | 'keychain' | 'env'>,
    private readonly builtin: BuiltinShelf,
  ) {
    this.secrets = new Secrets(host)
    this.access = new Access(() => this.current(), this.secrets, host, builtin)
  }

  current(): Settings {
    return settingsSchema.parse({ ...DEFAULTS, ...loadSettings(this.db) })
  }

  async view(): Promise<SettingsView> {
    const settings = this.current()
    const { env, keychain } = this.host
    const keyed = this.secrets.names()
    const circumstances = { settings, env, keyed, readyBuiltinModels: this.builtin.readyModels() }
    const providers = providerIdSchema.options.map((id) => statusOf(id, circumstances))
    const secretOf = (name: KeyName): string =>
      isProvider(name)
        ? (providers.find(({ id }) => id === name)?.address ?? '')
        : this.access.secretNameOf(name, settings)
    const view = {
      settings,
      providers,
      canEncryptKey: await keychain.isAvailable(),
      overrides: overridesIn(env),
      savedKeys: keyNameSchema.options.filter((name) => keyed.includes(secretOf(name))),
    }
    try {
      const chain = (await this.access.modelPlan())?.chain ?? []
      return { ...view, activeModels: chain.map(({ provider, model }) => ({ provider, model })), problem: null }
    } catch (error) {
      if (error instanceof UserError) return { ...view, activeModels: [], problem: error.message }
      throw error
    }
  }

  async save(typed: Settings, keys: Partial<Record<KeyName, string>>): Promise<void> {
    const addresses = providerIdSchema.options.flatMap((id) => {
      const address = typed.addresses[id]
      return address === undefined ? [] : [[id, readAddress(id, address)] as const]
    })
    const settings = { ...typed, addresses: Object.fromEntries(addresses) }
    // All are checked before any is saved.
    const secrets = keyNameSchema.options.flatMap((name) => {
      const key = keys[name]
      return key === undefined ? [] : [{ name: this.access.secretNameOf(name, settings), key: checkKey(key) }]
    })
    for (const { name, key } of secrets) await this.secrets.set(name, key)
    storeSettings(this.db, settings)
  }
}
