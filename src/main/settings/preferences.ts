import { UserError } from '@shared/errors'
import { type Settings, settingsSchema, type SettingsView } from '@shared/settings'
import type { Host } from '../host'
import type { Database } from '../store/database'
import { loadSettings, storeSettings } from '../store/settings'
import { chooseModel, type ModelChoice, normaliseBaseUrl, OPENAI_BASE_URL, overridesIn } from './model-choice'
import { Secrets } from './secrets'

const DEFAULTS: Settings = {
  theme: 'system',
  useModel: false,
  baseUrl: OPENAI_BASE_URL,
  model: '',
  contextTokens: 32_000,
}

export interface ModelAccess extends ModelChoice {
  apiKey: string | null
  contextTokens: number
}

/** The saved settings, the saved keys and the variables, read afresh each time. */
export class Preferences {
  private readonly secrets: Secrets

  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'home' | 'keychain' | 'env'>,
  ) {
    this.secrets = new Secrets(host)
  }

  current(): Settings {
    return settingsSchema.parse({ ...DEFAULTS, ...loadSettings(this.db) })
  }

  /** A saved key goes only to the address that it was saved for. */
  async modelAccess(): Promise<ModelAccess | null> {
    const settings = this.current()
    const choice = chooseModel(settings, this.host.env)
    if (choice === null) return null
    const apiKey = this.host.env.OPENAI_API_KEY ?? (await this.secrets.get(choice.baseUrl))
    if (apiKey !== null) checkKey(apiKey)
    return { ...choice, apiKey, contextTokens: settings.contextTokens }
  }

  async view(): Promise<SettingsView> {
    const settings = this.current()
    const view = {
      settings,
      canEncryptKey: await this.host.keychain.isAvailable(),
      overrides: overridesIn(this.host.env),
      hasKey: await this.secrets.has(settings.baseUrl).catch(() => false),
    }
    try {
      return { ...view, activeModel: (await this.modelAccess())?.model ?? null, problem: null }
    } catch (error) {
      if (error instanceof UserError) return { ...view, activeModel: null, problem: error.message }
      throw error
    }
  }

  async save(settings: Settings, apiKey: string | null): Promise<void> {
    if (settings.useModel && settings.model === '') {
      throw new UserError('The model has no name. Enter it as the server lists it, or choose Quotes only.')
    }
    const baseUrl = normaliseBaseUrl(settings.baseUrl)
    if (apiKey !== null) await this.secrets.set(baseUrl, checkKey(apiKey))
    storeSettings(this.db, { ...settings, baseUrl })
  }
}

/** A key pasted with its quotes or a line break would otherwise fail as if the network were down. */
function checkKey(key: string): string {
  if (/^[!-~]*$/.test(key)) return key
  throw new UserError('The API key holds a space or a character that no key has. Copy it again from your provider.')
}
