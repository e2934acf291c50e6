import { z } from 'zod'
import { shorten } from '@shared/words'

/** What a server answered in place of a reply. A null status means that it did not answer, or broke off. */
export interface Rebuff {
  status: number | null
  body: string
  headers: Headers
}

/** A part of the request that some compatible servers refuse, and that we can do without. */
export type Feature = 'json-schema' | 'stream-usage' | 'max-tokens'

export type Failure =
  | { action: 'retry'; reason: string; waitMs: number | null }
  | { action: 'drop'; feature: Feature }
  | { action: 'fall-back'; reason: string }
  | { action: 'pause'; reason: string }

export interface Attempt {
  server: string
  model: string
  hasKey: boolean
  features: ReadonlySet<Feature>
}

const OVERFLOW =
  /context[_ ](length|window|size)|prompt is too long|input token count|reduce the length|request too large/i
const NO_QUOTA = /insufficient_quota|credit_balance|credit balance|spend_limit|PerDay/i
const BAD_KEY = /api[_ ]key[_ ](not valid|invalid)|(invalid|incorrect)[_ ](x-)?api[_ -]key/i
const NO_MODEL = /model_not_found|model_decommissioned/
const FEATURE_NAMES: Record<Feature, RegExp> = {
  'json-schema': /response_format|json_schema|json mode|structured output/i,
  'stream-usage': /stream_options|include_usage/i,
  'max-tokens': /max_completion_tokens/i,
}

export function classifyFailure({ status, body, headers }: Rebuff, attempt: Attempt): Failure {
  const { server, model } = attempt
  const said = messageIn(body)
  const quoted = said === '' ? '' : ` It said: “${said}”`
  const pause = (reason: string): Failure => ({ action: 'pause', reason })

  if (status === null) {
    const reason = `No reply came from ${server} (${said}). Check that it is running and that its address is right.`
    return { action: 'retry', reason, waitMs: null }
  }
  if (status === 401 || BAD_KEY.test(body)) {
    const cause = attempt.hasKey ? 'rejected the API key. Correct it' : 'needs an API key. Enter one'
    return pause(`${server} ${cause} in Settings or OPENAI_API_KEY.`)
  }
  if (status === 402 || NO_QUOTA.test(body)) {
    return pause(`The account at ${server} is out of quota or credit. Add some, or choose another model.${quoted}`)
  }
  if (status === 403) return pause(`${server} denied access. Check that the API key may use ${model}.${quoted}`)
  if (status === 404 || status === 405 || NO_MODEL.test(body)) {
    return pause(`${server} has no model “${model}”. Check its name, and the address: most end in /v1.${quoted}`)
  }
  if (status === 413 || (status !== 429 && OVERFLOW.test(body))) {
    return { action: 'fall-back', reason: 'the request was too long for it; lower the context size in Settings' }
  }
  if (status === 408 || status === 429 || status >= 500) {
    const cause = status === 429 ? 'is limiting requests' : `failed with HTTP ${status}`
    return { action: 'retry', reason: `${server} ${cause}. Try again in a while.${quoted}`, waitMs: waitIn(headers) }
  }
  if (status < 400) return pause(`${server} did not answer as an OpenAI-compatible server does. Check its address.`)

  const named = [...attempt.features].find((feature) => FEATURE_NAMES[feature].test(body))
  // Servers word a refused schema in too many ways to list.
  const feature = named ?? (attempt.features.has('json-schema') ? 'json-schema' : undefined)
  return feature
    ? { action: 'drop', feature }
    : { action: 'fall-back', reason: `the server refused the request: ${said}` }
}

const errorSchema = z.object({
  error: z.union([z.object({ message: z.string(), code: z.unknown().optional() }), z.string().transform(asMessage)]),
})
// Gemini wraps its error in an array.
const errorBodySchema = z.union([errorSchema, z.tuple([errorSchema]).transform(([first]) => first)])

/** OpenRouter reports a failure under HTTP 200, with the real status as the error's code. */
export function statusIn(body: string): number | null {
  const error = errorIn(body)
  if (error === null) return null
  return typeof error.code === 'number' ? error.code : 500
}

function asMessage(message: string): { message: string; code?: unknown } {
  return { message }
}

function errorIn(body: string): { message: string; code?: unknown } | null {
  try {
    return errorBodySchema.parse(JSON.parse(body)).error
  } catch {
    return null
  }
}

function messageIn(body: string): string {
  return shorten(errorIn(body)?.message ?? (body.trimStart().startsWith('<') ? '' : body), 200)
}

function waitIn(headers: Headers): number | null {
  const milliseconds = Number.parseFloat(headers.get('retry-after-ms') ?? '')
  const wait = Number.isNaN(milliseconds) ? Number(headers.get('retry-after') ?? Number.NaN) * 1000 : milliseconds
  return wait >= 0 ? wait : null
}
