import { SEARCH_KEYS } from '@shared/contract/search-keys'
import { PROVIDERS } from './platform/providers'

/** Those that take the place of something in Settings. */
const OVERRIDING_VARIABLES: readonly string[] = [
  'FOOTNOTE_MODEL',
  'ANTHROPIC_WORKSPACE_ID',
  ...Object.values(PROVIDERS).flatMap(({ addressVariable, keyVariable }) => [addressVariable ?? [], keyVariable ?? []]),
  'FOOTNOTE_SEARCH',
  ...SEARCH_KEYS.map(({ variable }) => variable),
  'SEARXNG_URL',
].flat()

const OTHER_VARIABLES: readonly string[] = [
  'FOOTNOTE_HOME',
  'FOOTNOTE_MODELS_DIR',
  'FOOTNOTE_LOCAL_MODELS',
  'FOOTNOTE_GPU',
  'FOOTNOTE_THREADS',
  'FOOTNOTE_ALLOW_HOSTS',
  'FOOTNOTE_SERVER_FOLDERS',
  'FOOTNOTE_SERVER_TOKEN',
  'CROSSREF_URL',
  'HF_ENDPOINT',
  'LANGSMITH_ENDPOINT',
  'LANGSMITH_PROJECT',
]

export function overridesSettings(name: string): boolean {
  return OVERRIDING_VARIABLES.includes(name) || /^COMPATIBLE_\w+_(?:BASE_URL|API_KEY)$/.test(name)
}

/** All that is taken from the file of `--env`, which other programs may share. */
export function isOwnVariable(name: string): boolean {
  return overridesSettings(name) || OTHER_VARIABLES.includes(name)
}
