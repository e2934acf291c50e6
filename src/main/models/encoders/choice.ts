import { searchSettingsSchema, type SearchSettings } from '@shared/contract/library'
import type { Host } from '../../platform/host'
import type { Database } from '../../store/database'
import { loadSettings, storeSettings } from '../../store/settings'

const UNASKED: SearchSettings = { consent: 'unasked', embedder: 'english', checking: 'unasked' }

/** What the user chose, with FOOTNOTE_LOCAL_MODELS applied. */
export function currentChoice(db: Database, env: Host['env']): SearchSettings & { isOverridden: boolean } {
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

/** A variable's consent lasts only as long as the variable. */
export function saveChoice(db: Database, env: Host['env'], change: Partial<SearchSettings>): void {
  const saved = savedChoice(db)
  const { consent = saved.consent, checking = saved.checking } = currentChoice(db, env).isOverridden ? {} : change
  storeSettings(db, { searchModels: { consent, checking, embedder: change.embedder ?? saved.embedder } })
}

function savedChoice(db: Database): SearchSettings {
  return { ...UNASKED, ...searchSettingsSchema.partial().catch({}).parse(loadSettings(db).searchModels) }
}
