import { UserError } from '@shared/errors'
import { baseUrlSchema, type Settings } from '@shared/settings'
import type { Host } from '../host'

export const OPENAI_BASE_URL = 'https://api.openai.com/v1'

const VARIABLES = [
  'FOOTNOTE_MODEL',
  'OPENAI_BASE_URL',
  'OPENAI_API_KEY',
  'FOOTNOTE_SEARCH',
  'TAVILY_API_KEY',
  'BRAVE_API_KEY',
  'SEARXNG_URL',
]

export interface ModelChoice {
  model: string
  baseUrl: string
}

/** Null is Quotes only. A key lying in the environment chooses nothing: sending documents away is the user's call. */
export function chooseModel(settings: Settings, env: Host['env']): ModelChoice | null {
  const model = env.FOOTNOTE_MODEL ? modelOfVariable(env.FOOTNOTE_MODEL) : settings.useModel ? settings.model : null
  if (model === null) return null
  const baseUrl = env.OPENAI_BASE_URL ?? settings.baseUrl
  if (!baseUrlSchema.safeParse(baseUrl).success) {
    throw new UserError(
      `OPENAI_BASE_URL is “${baseUrl}”. It must be a full address, such as http://localhost:11434/v1.`,
    )
  }
  return { model, baseUrl: normaliseBaseUrl(baseUrl) }
}

/** People paste the endpoint as often as its base. */
export function normaliseBaseUrl(baseUrl: string): string {
  return baseUrl.replace(/\/+$/, '').replace(/\/chat\/completions$/, '')
}

export function overridesIn(env: Host['env']): string[] {
  return VARIABLES.filter((name) => env[name] !== undefined)
}

function modelOfVariable(value: string): string | null {
  if (value.toLowerCase() === 'none') return null
  const model = /^openai:\s*([^,]+)$/i.exec(value)?.[1]
  if (model !== undefined) return model
  throw new UserError(
    `FOOTNOTE_MODEL is “${value}”. Write it as openai:MODEL, with OPENAI_BASE_URL for any other compatible server, or as none.`,
  )
}
