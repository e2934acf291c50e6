import type { Host } from '../host'
import type { WebConfig } from './types'

const CROSSREF = 'https://api.crossref.org'

export type SavedWebSettings = Pick<WebConfig, 'tavilyKey' | 'braveKey' | 'searxngUrl'>

/** Variables override what is saved. */
export function webConfigFrom(env: Host['env'], saved?: SavedWebSettings): WebConfig {
  const engines = listOf(env.FOOTNOTE_SEARCH)
  return {
    engines: engines.length === 0 ? null : engines.filter((name) => name !== 'none' && name !== 'crossref'),
    tavilyKey: env.TAVILY_API_KEY || saved?.tavilyKey || null,
    braveKey: env.BRAVE_API_KEY || saved?.braveKey || null,
    searxngUrl: env.SEARXNG_URL || saved?.searxngUrl || null,
    crossrefUrl: env.CROSSREF_URL || (engines.length === 0 || engines.includes('crossref') ? CROSSREF : null),
    allowHosts: listOf(env.FOOTNOTE_ALLOW_HOSTS),
  }
}

function listOf(variable: string = ''): string[] {
  return [...new Set(variable.toLowerCase().match(/[^\s,]+/g))]
}
