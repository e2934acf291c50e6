import { z } from 'zod'
import { codeOf, messageOf, UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import { jsonOrNull } from '../text/json'

/** A provider's failure to reply. A null status means that the server did not answer, or broke off. */
export class ProviderError extends Error {
  override readonly name: string = 'ProviderError'

  constructor(
    readonly status: number | null,
    readonly body: string,
    readonly headers: Headers = new Headers(),
  ) {
    super(`HTTP ${status}`)
  }

  /** The server's own words, where it gave any. */
  get said(): string {
    return shorten(errorIn(this.body)?.message ?? (this.body.trimStart().startsWith('<') ? '' : this.body), 300)
  }

  /** Servers echo the key in their errors, and errors are stored. */
  without(key: string | null): ProviderError {
    // A local server's stand-in, such as "x", is no secret, and would be found in every word.
    if (key === null || key.length < 8) return this
    return new ProviderError(this.status, this.body.replaceAll(key, '[key]'), this.headers)
  }
}

const detailSchema = z.object({
  message: z.string(),
  code: z.unknown().optional(),
  type: z.unknown().optional(),
  failed_generation: z.string().optional(),
})
type ErrorDetail = z.infer<typeof detailSchema>

const errorSchema = z.object({
  error: z.union([detailSchema, z.string().transform((message): ErrorDetail => ({ message }))]),
})
const errorBodySchema = z.union([
  errorSchema.transform(({ error }) => error),
  // Gemini wraps its error in an array; Cerebras and vLLM wrap it in nothing.
  z.tuple([errorSchema]).transform(([{ error }]) => error),
  detailSchema,
  // Mistral lists the fields that it refuses, each with the value that it was sent.
  z
    .object({ message: z.object({ detail: z.object({ loc: z.unknown().array(), msg: z.string() }).array() }) })
    .transform(({ message: { detail } }): ErrorDetail => ({
      message: detail.map(({ loc, msg }) => `${loc.join('.')}: ${msg}`).join('; '),
    })),
])

export function errorIn(body: string): ErrorDetail | null {
  return errorBodySchema.safeParse(jsonOrNull(body)).data ?? null
}

/** A failure that came under HTTP 200, with the status that it would have had. OpenRouter gives that as its code. */
export function midStreamError(error: unknown, headers?: Headers): ProviderError {
  const body = JSON.stringify({ error })
  const { code, type } = errorIn(body) ?? {}
  if (typeof code === 'number' && code >= 400) return new ProviderError(code, body, headers)
  const kind = JSON.stringify([code, type])
  return new ProviderError(/rate_limit/.test(kind) ? 429 : /invalid_request/.test(kind) ? 400 : 500, body, headers)
}

/** Finds what went wrong under the errors that client libraries wrap around it. */
export function causeOf(error: unknown): ProviderError | UserError {
  if (error instanceof ProviderError || error instanceof UserError) return error
  if (error instanceof AggregateError) return causeOf(error.errors[0])
  if (error instanceof Error && error.cause) return causeOf(error.cause)
  const code = codeOf(error)
  const message = messageOf(error)
  return new ProviderError(null, code === null || message.includes(code) ? message : `${code} ${message}`)
}
