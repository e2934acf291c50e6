import { knownProviderSchema, modelRefSchema, type ModelRef } from '@shared/contract/providers'
import type { Settings } from '@shared/contract/settings'
import { UserError } from '@shared/errors'
import type { Host } from '../platform/host'
import { overridesSettings } from '../variables'

/** None is Quotes only. A key lying in the environment chooses nothing: sending documents away is the user's call. */
export function chooseModels(settings: Settings, env: Host['env']): { chain: ModelRef[]; reader: ModelRef | null } {
  if (env.FOOTNOTE_MODEL) return { chain: chainOfVariable(env.FOOTNOTE_MODEL), reader: null }
  return { chain: settings.models, reader: settings.models.length === 0 ? null : settings.readerModel }
}

export function overridesIn(env: Host['env']): string[] {
  return Object.keys(env).filter((name) => env[name] !== undefined && overridesSettings(name))
}

function chainOfVariable(value: string): ModelRef[] {
  if (value.toLowerCase() === 'none') return []
  return value
    .replace(/,\s*$/, '')
    .split(',')
    .map((entry) => {
      const [provider = '', ...name] = entry.split(':')
      const ref = modelRefSchema.safeParse({ provider: provider.trim().toLowerCase(), model: name.join(':') })
      if (ref.success) return ref.data
      throw new UserError(
        `FOOTNOTE_MODEL is “${value}”. Write it as PROVIDER:MODEL, several with commas, or as none. ` +
          `The providers are ${knownProviderSchema.options.join(', ')} and compatible/NAME.`,
      )
    })
}
