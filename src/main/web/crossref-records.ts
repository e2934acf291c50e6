import { z } from 'zod'
import type { Retraction } from '@shared/retraction'
import { doiIn, MOST_AUTHORS } from '../documents/credits'
import { jsonOrNull } from '../text/json'
import { LONGEST_ABSTRACT, LONGEST_TITLE, plainText } from './results'
import type { Work } from './types'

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

export function agencyIn(text: string): string | null {
  return plainText(agencySchema.safeParse(jsonOrNull(text)).data?.message.agency.label, LONGEST_TITLE) || null
}

function isoDateFrom(date: z.infer<typeof dateSchema>): string | null {
  const [year, month, day] = (date?.['date-parts'][0] ?? []).map((part) => part && String(part).padStart(2, '0'))
  return year && month && day ? `${year}-${month}-${day}` : year || null
}
