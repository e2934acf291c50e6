import { providerOf, serverOf, whereKeyGoes, type Feature, type ModelAccess } from '../../platform/providers'
import { retryAfterMs } from '../../platform/time'
import type { ProviderError } from '../provider-error'
import { FEATURE_NAMES, type Refusal } from './quirks'

/**
 * `absent`: nothing listens at the address. `offline`: the network is down. `glitch`: the server failed. `garbled`: the
 * model's reply was malformed.
 */
export type FailureCause = 'absent' | 'offline' | 'glitch' | 'limited' | 'garbled' | 'crashed'

export type Failure = { reason: string } & (
  | { action: 'retry'; failureCause: FailureCause; waitMs: number | null }
  | { action: 'drop'; refusal: Refusal }
  | { action: 'shrink'; contextTokens: number | null }
  | { action: 'shorten'; outputTokens: number }
  | { action: 'make-room' }
  /** About this request alone. */
  | { action: 'refuse' }
  /** No request can succeed until the user acts. */
  | { action: 'give-up' }
)

const ABSENT = /ECONNREFUSED|CONNECTION_REFUSED|bad port|UNSAFE_PORT/
const OFFLINE =
  /ENOTFOUND|EAI_|UNREACH|ENETDOWN|CONNECT_TIMEOUT|ETIMEDOUT|NAME_NOT|DISCONNECTED|NETWORK_|TIMED_OUT|PROXY/
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER|SSL_PROTOCOL/
const OVERFLOW =
  /context[_ ](length|window|size|limit)|prompt is too long|input token count|reduce the length|request too large/i
const NO_QUOTA =
  /insufficient[_ ](quota|balance)|credit[_ ]balance|API usage limits|spend_limit|PerDay|limit: 0\b|per-day/i
const BAD_KEY = /api[_ ]key[_ ](not valid|invalid|expired)|(invalid|incorrect|valid)[_ ](x-)?api[_ -]key/i
const NO_MODEL =
  /model_not_found|model_decommissioned|not a valid model|invalid[_ ]model\b|model not exist|model identifier is invalid/i
const NO_WORKSPACE = /anthropic-workspace-id|not scoped to a workspace/i
const OF_THE_ACCOUNT = /\b(?:account|organi[sz]ation|workspace|subscription|billing|your (?:region|location))\b/i
/** Any other refusal of a feature may be about this request's schema or tools alone. */
const LACKS_FEATURE =
  /unsupported|not (?:yet )?support|unknown|unrecogni[sz]ed|not permitted|unavailable|instead|requires|no endpoints/i
const OF_THE_SCHEMA = /invalid schema|too (?:complex|large|many)|tools[.[]\d|input_schema|keyword|propert(?:y|ies)/i
const PICTURES = /image|\bvision|multi-?modal|content.{0,20}must be a string/i
const OF_THE_PICTURE = /too (?:large|many)|exceed|dimension|at most|up to|could not|unable/i
const GARBLED = /tool_use_failed|json_validate_failed|output_parse_failed|error parsing tool call/
const NO_ROUTE = /no endpoints found that (support|can handle)/i
const CONTEXT_LIMIT =
  /(?:\blimit:?(?: is)?|context (?:length|window|size) (?:is|of(?: only)?)|allowed|context size|"n_ctx":|>) ?\(?(\d{3,})/i
const OUTPUT_LIMIT = /max_(?:completion_|output_)?tokens.*?(?:at most|less than or equal to|\d >) `?(\d+)/i

/** `features` are those that the request had. */
export function classifyFailure(
  providerError: ProviderError,
  access: ModelAccess,
  features: ReadonlySet<Feature>,
  now: number,
): Failure {
  const { status, body, said, headers } = providerError
  const server = serverOf(access)
  if (status === null && providerOf(access.provider).kind === 'builtin') {
    return { action: 'retry', failureCause: 'crashed', reason: said, waitMs: null }
  }
  if (status === null) return silenceFrom(server, said)

  const quoted = said === '' ? '' : ` It said: “${said}”`
  const leave = (reason: string): Failure => ({ action: 'give-up', reason: reason + quoted })
  const retry = (failureCause: FailureCause, reason: string): Failure => {
    return { action: 'retry', failureCause, reason: reason + quoted, waitMs: retryHintOf(providerError, now) }
  }
  const refused = `${server} refused the request${said === '' ? ` with HTTP ${status}` : `: “${said.replace(/\.$/, '')}”`}`
  const drop = (feature: Feature, isGeneral: boolean): Failure => {
    return { action: 'drop', reason: refused, refusal: { feature, reason: refused, isGeneral } }
  }

  // First, since the body holds the model's own text, which could match anything below.
  if (GARBLED.test(body)) return retry('garbled', `${server} could not read its model’s reply.`)
  if (status === 401 || (status < 429 && BAD_KEY.test(body))) {
    const cause = access.key === null ? 'needs an API key. Enter one' : 'rejected the API key. Correct it'
    return leave(`${server} ${cause} ${whereKeyGoes(access.provider)}.`)
  }
  if ((status === 402 && !headers.has('retry-after')) || NO_QUOTA.test(body)) {
    return leave(`The account at ${server} is out of quota or credit. Add some, or choose another model.`)
  }
  if (NO_WORKSPACE.test(body)) {
    return leave(`${server} needs a workspace ID with this key. Enter one in Settings or ANTHROPIC_WORKSPACE_ID.`)
  }
  if (status === 403 && /moderation|flagged/i.test(body)) return { action: 'refuse', reason: refused }
  if (status === 403) return leave(`${server} denied access. Check that the API key may use ${access.model}.`)
  const isAboutPictures = features.has('pictures') && status !== 429 && PICTURES.test(body) && !OVERFLOW.test(body)
  if (isAboutPictures) return drop('pictures', !OF_THE_PICTURE.test(said))
  const named = FEATURE_NAMES.find(([feature, name]) => features.has(feature) && name.test(body))?.[0]
  const isMissing = status === 404 || status === 405 || status === 501
  if (isMissing && features.has('responses-api') && !NO_MODEL.test(body)) return drop('responses-api', true)
  if ((isMissing && !NO_ROUTE.test(body) && named !== 'chat-api') || NO_MODEL.test(body)) {
    return leave(`${server} has no model “${access.model}”. ${adviceOnMissing(access)}`)
  }
  if (/requires more system memory/.test(body)) {
    return leave(`${server} lacks the memory for it. Lower the context size in Settings, or choose a smaller model.`)
  }

  // Groq's limit on output mentions the context window too.
  const isOverflow = OVERFLOW.test(body) && !/tokens`? must be less than/.test(body)
  const isTooLarge = status === 429 ? /request too large/i.test(body) : isOverflow
  // Cerebras says nothing at all.
  if (isTooLarge || status === 413 || (status === 400 && body.trim() === '')) {
    const contextTokens = Number(CONTEXT_LIMIT.exec(body)?.[1]) || null
    return { action: 'shrink', contextTokens, reason: said === '' ? 'the request was too long for it' : refused }
  }
  if (status === 429 || status === 402) return retry('limited', `${server} is limiting requests.`)
  // llama.cpp refuses tools with a 500.
  if ((status === 408 || status >= 500) && !body.includes('--jinja')) {
    return retry('glitch', `${server} failed with HTTP ${status}.`)
  }
  if (status < 400) return { action: 'give-up', reason: notAModelServer(access) }

  const outputTokens = Number(OUTPUT_LIMIT.exec(said)?.[1])
  if (outputTokens > 0) return { action: 'shorten', outputTokens, reason: refused }
  const isGeneral = LACKS_FEATURE.test(body) && !OF_THE_SCHEMA.test(said)
  if (named) return drop(named, isGeneral || named === 'output-field' || named === 'stream-usage')
  if (OF_THE_ACCOUNT.test(said)) return leave(`${server} refuses this account’s requests.`)
  // Servers word a refused schema in too many ways to list.
  const suspects: Feature[] = ['pictures', 'json-schema', 'json-tool', 'json-object']
  const suspect = [...suspects, ...(NO_ROUTE.test(body) ? (['effort', 'tools'] as const) : [])].find((feature) =>
    features.has(feature),
  )
  return suspect ? drop(suspect, NO_ROUTE.test(body)) : { action: 'refuse', reason: refused }
}

export function notAModelServer(access: Omit<ModelAccess, 'model' | 'problem'>): string {
  const { api, label } = providerOf(access.provider)
  const expected = api === 'openai' ? 'an OpenAI-compatible server' : label
  return `${serverOf(access)} did not answer as ${expected} does. Check its address.`
}

function silenceFrom(server: string, said: string): Failure {
  if (/redirect/i.test(said)) {
    return { action: 'give-up', reason: `${server} redirects to another address. Enter that address instead.` }
  }
  if (UNTRUSTED.test(said)) {
    return {
      action: 'give-up',
      reason: `No secure connection could be made to ${server} (${said}). Check its address.`,
    }
  }
  const retry = (failureCause: FailureCause, reason: string): Failure => ({
    action: 'retry',
    failureCause,
    reason,
    waitMs: null,
  })
  const silent = `No reply came from ${server} (${said}).`
  if (ABSENT.test(said)) return retry('absent', `${silent} Check that it is running and that its address is right.`)
  if (OFFLINE.test(said)) return retry('offline', `${silent} Check your connection and its address.`)
  return retry('glitch', `${server} broke off (${said}).`)
}

function adviceOnMissing({ provider, model, address }: ModelAccess): string {
  const { api, address: usual } = providerOf(provider)
  if (api === 'ollama') return `Check its name, or get it with “ollama pull ${model}”.`
  if (provider === 'azure') return 'Give the name of your deployment, not of its model.'
  if (address === usual || api !== 'openai') return 'It may have been retired. Choose another in Settings.'
  return 'Check its name, and the address: most end in /v1.'
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 }

/** How long the server asks us to wait, in whichever form its provider says so. */
export function retryHintOf({ headers, body }: ProviderError, now: number): number | null {
  const milliseconds = Number.parseFloat(headers.get('retry-after-ms') ?? '')
  if (milliseconds >= 0) return milliseconds

  const afterMs = retryAfterMs(headers.get('retry-after'), new Date(now))
  if (afterMs !== null) return afterMs

  const stated = /(?:"retryDelay":\s*"|(?:try again|retry) in )((?:[\d.]+(?:ms|[hms]))+)/i.exec(body)?.[1]
  const spent = ['tokens', 'requests'].find((what) => headers.get(`x-ratelimit-remaining-${what}`) === '0')
  return durationOf(stated ?? (spent && headers.get(`x-ratelimit-reset-${spent}`)) ?? '')
}

/** "172ms", "34s", "2m59.56s". */
function durationOf(text: string): number | null {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|[hms])/g)]
  if (parts.length === 0) return null
  return Math.ceil(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0))
}
