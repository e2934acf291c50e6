import pLimit from 'p-limit'
import { z } from 'zod'
import type { Retraction } from '@shared/report/schema'
import { doiIn, MOST_AUTHORS } from '../documents/identity/fields'
import type { Host } from '../platform/host'
import { retryAfterMs, untilAborted } from '../platform/time'
import { jsonOrNull } from '../text/json'
import { pause, RateLimiter, SHORT_WAIT_MS, UNHINTED_WAIT_MS, UNREACHABLE_MS, type Rate } from './limits'
import { LONGEST_ABSTRACT, LONGEST_TITLE, plainText } from './results'
import { describeNetworkError, type Incoming, type Transport } from './transport'
import type { DoiOutcome, Work } from './types'

/** A record lists the work's references, and some have thousands. */
const MOST_REPLY_BYTES = 8 * 1024 * 1024
const UNREADABLE = 'Crossref sent an answer that Footnote cannot read.'

type Unasked = Extract<DoiOutcome, { state: 'unasked' }>

/** Asks Crossref about one DOI at a time, at the pace that it names, for every run. */
export class Crossref {
  private readonly queue = pLimit(1)
  private readonly rateLimiter = new RateLimiter()
  private rate: Rate = { requests: 1, perMs: 1000 }
  private cooldown: { reason: string; until: number } | null = null

  constructor(
    private readonly address: string,
    private readonly transport: Transport,
    private readonly host: Pick<Host, 'now'>,
  ) {}

  lookUp(doi: string, signal: AbortSignal): Promise<DoiOutcome> {
    return untilAborted(
      this.queue(() => this.takeTurn(doi, signal)),
      signal,
    )
  }

  private async takeTurn(doi: string, signal: AbortSignal): Promise<DoiOutcome> {
    const path = `works/${encodeURIComponent(doi)}`
    const record = await this.get(path, signal)
    if (typeof record === 'string') {
      const work = workIn(record)
      return work ? { state: 'found', work } : unasked(UNREADABLE)
    }
    if (record) return record
    // Crossref holds only its own DOIs, but knows whose the others are.
    const registration = await this.get(`${path}/agency`, signal)
    if (typeof registration !== 'string') return registration ?? { state: 'unknown' }
    const agency = agencyIn(registration)
    if (agency === null) return unasked(UNREADABLE)
    return { state: 'unasked', reason: `The DOI is registered with ${agency}, and Crossref has no record of it.` }
  }

  /** Null where there is no such record. */
  private async get(path: string, signal: AbortSignal): Promise<string | null | Unasked> {
    const url = new URL(path, this.address.replace(/\/*$/, '/'))
    for (let attempt = 1; ; attempt++) {
      const cooldownMs = (this.cooldown?.until ?? 0) - performance.now()
      if (this.cooldown && (cooldownMs > SHORT_WAIT_MS || attempt > 2)) return unasked(this.cooldown.reason)
      await pause(cooldownMs, signal)
      await pause(this.rateLimiter.book(this.rate, Infinity) ?? 0, signal)
      try {
        const { status, text } = await this.transport.exchange({ url }, 'anywhere', signal, (reply) => this.read(reply))
        if (status === 200) return text
        if (status === 404) return null
        if (status !== 429) return unasked(`Crossref failed with HTTP ${status}.`)
      } catch (error) {
        signal.throwIfAborted()
        this.coolDown(UNREACHABLE_MS, `Crossref could not be reached: ${describeNetworkError(error)}.`)
      }
    }
  }

  private async read(incoming: Incoming): Promise<{ status: number; text: string }> {
    const { status } = incoming
    this.rate = rateNamedIn(incoming) ?? this.rate
    if (status === 429) {
      const waitMs = retryAfterMs(incoming.header('retry-after'), this.host.now()) ?? UNHINTED_WAIT_MS
      this.coolDown(waitMs, 'Crossref asked for fewer requests.')
    }
    return { status, text: new TextDecoder().decode((await incoming.read(MOST_REPLY_BYTES)).bytes) }
  }

  private coolDown(ms: number, reason: string): void {
    this.cooldown = { reason, until: performance.now() + ms }
  }
}

function rateNamedIn(incoming: Incoming): Rate | null {
  const requests = Number(incoming.header('x-rate-limit-limit'))
  const seconds = Number.parseFloat(incoming.header('x-rate-limit-interval') ?? '')
  return requests > 0 && seconds > 0
    ? { requests: 1, perMs: Math.min((seconds * 1000) / requests, SHORT_WAIT_MS) }
    : null
}

function unasked(reason: string): Unasked {
  return { state: 'unasked', reason, hasFailed: true }
}

/** The types of update that take a work back, the gravest first. */
const RETRACTIONS: [type: string, kind: Retraction['kind']][] = [
  ['retraction', undefined],
  ['withdrawal', 'withdrawal'],
  ['removal', 'removal'],
  ['partial_retraction', 'partial'],
]

const dateSchema = z.object({ 'date-parts': z.array(z.array(z.number().nullable())) }).nullish()
const authorSchema = z.object({ given: z.string().nullish(), family: z.string().nullish(), name: z.string().nullish() })
const recordSchema = z.object({
  message: z.object({
    DOI: z.string(),
    title: z.array(z.string()).nullish(),
    subtitle: z.array(z.string()).nullish(),
    author: z.array(authorSchema).nullish(),
    issued: dateSchema,
    abstract: z.string().nullish(),
    resource: z.object({ primary: z.object({ URL: z.string().nullish() }).nullish() }).nullish(),
    /** What has been published about this work. `update-to` is the other way round, and is on the notice. */
    'updated-by': z.array(z.object({ type: z.string(), DOI: z.string().nullish(), updated: dateSchema })).nullish(),
  }),
})
const agencySchema = z.object({ message: z.object({ agency: z.object({ label: z.string() }) }) })

/** Null if the text is no record. */
export function workIn(text: string): Work | null {
  const record = recordSchema.safeParse(jsonOrNull(text)).data?.message
  if (!record) return null
  const updates = (record['updated-by'] ?? []).map((update) => ({ ...update, type: typeOf(update.type) }))
  const [retraction = null] = RETRACTIONS.flatMap(([wanted, kind]) =>
    updates
      .filter(({ type }) => type === wanted)
      .map(({ updated, DOI }) => ({ date: isoDateFrom(updated), notice: doiIn(DOI ?? ''), ...(kind && { kind }) })),
  )
  const names = (record.author ?? []).map(({ given, family, name }) => name ?? `${given ?? ''} ${family ?? ''}`)
  return {
    title: plainText([record.title?.[0], record.subtitle?.[0]].filter(Boolean).join(': '), LONGEST_TITLE),
    authors: names.slice(0, MOST_AUTHORS).flatMap((name) => plainText(name, LONGEST_TITLE) || []),
    year: record.issued?.['date-parts'][0]?.[0] ?? null,
    url: record.resource?.primary?.URL ?? null,
    abstract: plainText(record.abstract?.replace(/^\s*<jats:title>[^<]*<\/jats:title>/, ''), LONGEST_ABSTRACT) || null,
    retraction,
    hasConcern: updates.some(({ type }) => type === 'expression_of_concern'),
  }
}

/** Publishers register the type themselves, and do not all spell it alike. */
function typeOf(given: string): string {
  return given
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_')
}

function agencyIn(text: string): string | null {
  return plainText(agencySchema.safeParse(jsonOrNull(text)).data?.message.agency.label, LONGEST_TITLE) || null
}

function isoDateFrom(date: z.infer<typeof dateSchema>): string | null {
  const [year, month, day] = (date?.['date-parts'][0] ?? []).map((part) => part && String(part).padStart(2, '0'))
  return year && month && day ? `${year}-${month}-${day}` : year || null
}
