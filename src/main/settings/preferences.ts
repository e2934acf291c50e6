import { DEFAULT_LIMITS } from '@shared/depth'
import { UserError } from '@shared/errors'
import { type KeyName, keyNameSchema, type Settings, settingsSchema, type SettingsView } from '@shared/settings'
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
  limits: DEFAULT_LIMITS,
  acceptScore: 8,
  searxngUrl: '',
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
    const apiKey = this.host.env.OPENAI_API_KEY ?? (await this.secrets.get(choice.baseUrl, 'OPENAI_API_KEY'))
    if (apiKey !== null) checkKey(apiKey)
    return { ...choice, apiKey, contextTokens: settings.contextTokens }
  }

  /** A key is not asked of the keychain where a variable overrides it. */
  async searchAccess(): Promise<{ tavilyKey: string | null; braveKey: string | null; searxngUrl: string | null }> {
    const keyOf = async (name: KeyName, variable: string): Promise<string | null> =>
      this.host.env[variable] ?? this.secrets.get(name, variable)
    return {
      tavilyKey: await keyOf('tavily', 'TAVILY_API_KEY'),
      braveKey: await keyOf('brave', 'BRAVE_API_KEY'),
      searxngUrl: this.current().searxngUrl || null,
    }
  }

  async view(): Promise<SettingsView> {
    const settings = this.current()
    const saved = await this.secrets.names().catch((): string[] => [])
    const view = {
      settings,
      canEncryptKey: await this.host.keychain.isAvailable(),
      overrides: overridesIn(this.host.env),
      savedKeys: keyNameSchema.options.filter((name) => saved.includes(secretNameOf(name, settings.baseUrl))),
    }
    try {
      return { ...view, activeModel: (await this.modelAccess())?.model ?? null, problem: null }
    } catch (error) {
      if (error instanceof UserError) return { ...view, activeModel: null, problem: error.message }
      throw error
    }
  }

  async save(settings: Settings, keys: Partial<Record<KeyName, string>>): Promise<void> {
    if (settings.useModel && settings.model === '') {
      throw new UserError('The model has no name. Enter it as the server lists it, or choose Quotes only.')
    }
    const baseUrl = normaliseBaseUrl(settings.baseUrl)
    for (const name of keyNameSchema.options) {
      const key = keys[name]
      if (key !== undefined) await this.secrets.set(secretNameOf(name, baseUrl), checkKey(key))
    }
    storeSettings(this.db, { ...settings, baseUrl })
  }
}

function secretNameOf(key: KeyName, baseUrl: string): string {
  return key === 'model' ? baseUrl : key
}

/** A key pasted with its quotes or a line break would otherwise fail as if the network were down. */
function checkKey(key: string): string {
  if (/^[!-~]*$/.test(key)) return key
  throw new UserError('The API key holds a space or a character that no key has. Copy it again from your provider.')
}
