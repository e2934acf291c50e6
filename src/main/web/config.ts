import type { Host } from '../platform/host'
import { ENGINES } from './engines'
import type { WebConfig } from './types'

const CROSSREF = 'https://api.crossref.org'

/** Variables override what is saved. */
export function webConfigFrom(env: Host['env'], saved: WebConfig['settings'] = {}): WebConfig {
  const engines = listOf(env.FOOTNOTE_SEARCH)
  return {
    engines: engines.length === 0 ? null : engines.filter((name) => name !== 'none' && name !== 'crossref'),
    settings: Object.fromEntries(
      ENGINES.flatMap(({ name, setting }) => (setting ? [[name, env[setting.variable] || saved[name] || null]] : [])),
    ),
    crossrefUrl: env.CROSSREF_URL || (engines.length === 0 || engines.includes('crossref') ? CROSSREF : null),
    allowHosts: listOf(env.FOOTNOTE_ALLOW_HOSTS),
  }
}

/** The names of the engines that a run may come to ask. With the web off, no other stands in for a scholarly index. */
export function enginesInReach(env: Host['env'], { web, scholarly }: { web: boolean; scholarly: boolean }): string[] {
  const named = webConfigFrom(env).engines
  const isBarred = ({ role }: (typeof ENGINES)[number]): boolean =>
    role === 'scholarly' ? !scholarly && !(web && named) : !web
  const barred = ENGINES.filter(isBarred).map(({ name }) => name)
  return (named ?? ENGINES.map(({ name }) => name)).filter((name) => !barred.includes(name))
}

function listOf(variable: string = ''): string[] {
  return [...new Set(variable.toLowerCase().match(/[^\s,]+/g))]
}
