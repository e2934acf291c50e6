import { UserError } from '@shared/errors'
import type { Engine } from './engines/engine'
import type { WebConfig } from './types'

/** An engine with the key or address that it runs on. */
export interface Entrant {
  engine: Engine
  setting: string | null
}

/** The engines that a run may use, in order. */
export function lineupFor(config: WebConfig, engines: readonly Engine[]): Entrant[] {
  const entrants = engines.map((engine) => ({
    engine,
    setting: config.settings[engine.name]?.trim() || null,
  }))
  // People run a SearXNG to keep their queries to themselves, so no public engine stands beside or behind it.
  const isOffered = ({ role, setting }: Engine): boolean =>
    !setting?.isRequired && (role === 'scholarly' || !config.settings.searxng?.trim())
  const lineup = config.engines?.map((name) => named(name, entrants)) ?? [
    ...entrants.filter(({ setting }) => setting !== null),
    ...entrants.filter(({ engine, setting }) => setting === null && isOffered(engine)),
  ]
  lineup.forEach(checkSetting)
  if (config.crossrefUrl !== null && !isWebAddress(config.crossrefUrl))
    throw new UserError('CROSSREF_URL must be a URL that starts with http:// or https://. Correct it, or remove it.')
  return lineup
}

function isWebAddress(text: string): boolean {
  return /^https?:$/.test(URL.parse(text)?.protocol ?? '')
}

function named(name: string, entrants: readonly Entrant[]): Entrant {
  const entrant = entrants.find(({ engine }) => engine.name === name)
  if (entrant) return entrant
  const names = entrants.map(({ engine }) => engine.name).join(', ')
  throw new UserError(`There is no search engine “${name}”. In FOOTNOTE_SEARCH, choose among ${names}, or none.`)
}

function checkSetting({ engine: { label, setting: wanted }, setting }: Entrant): void {
  if (!wanted) return
  const isAddress = wanted.kind === 'address'
  const place = `in Settings or ${wanted.variable}`
  if (setting === null) {
    if (!wanted.isRequired) return
    throw new UserError(
      `${label} needs ${isAddress ? 'an address' : 'a key'}. Give one ${place}, or use another engine.`,
    )
  }
  if (isAddress && !isWebAddress(setting)) {
    throw new UserError(
      `The address of ${label} must be a URL that starts with http:// or https://. Correct it ${place}.`,
    )
  }
  if (!isAddress && /[^!-~]/.test(setting)) {
    throw new UserError(`The key for ${label} holds a space or a character that no key has. Paste it again ${place}.`)
  }
}
