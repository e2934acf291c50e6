import { percentDecoded } from '../../../text/address'
import { decodeText } from '../../bytes/decode'
import { failure, type Draft, type ReaderInput } from '../../reader'
import type { ParseFailure } from '../../types'
import { draftOf, labelled, type Work } from './works'

const TAGGED = /^\s*([A-Z][A-Z\d]) {1,3}-(?: (.*)|$)/

type Fields = Map<string, string[]>

export function read({ bytes }: ReaderInput): Draft | ParseFailure {
  const records = recordsIn(decodeText(bytes))
  if (records.length === 0) return failure('damaged', 'The file holds no RIS record. Export it again.')
  return draftOf(records.map(workOf))
}

/** A line without a tag continues the value above it. Databases put numbers and notices between records. */
function recordsIn(source: string): Fields[] {
  const records: Fields[] = []
  let record: Fields | null = null
  let values: string[] = []
  for (const line of source.split('\n')) {
    const [, tag, value = ''] = TAGGED.exec(line) ?? []
    if (tag === 'TY') records.push((record = new Map()))
    if (tag === 'ER') record = null
    if (!record || line.trim() === '') continue
    if (tag) record.set(tag, (values = record.get(tag) ?? []))
    values.push(tag ? value.trim() : `${values.pop()}\n${line.trim()}`)
  }
  return records
}

function workOf(fields: Fields): Work {
  const all = (...tags: string[]): string[] => tags.flatMap((tag) => fields.get(tag) ?? []).filter(Boolean)
  const first = (...tags: string[]): string => all(...tags)[0] ?? ''
  const lines = (...tags: string[]): string[] => all(...tags).flatMap((value) => value.split('\n'))
  const authors = lines('AU', 'A1')
  return {
    key: first('ID'),
    title: first('TI', 'T1', 'CT', 'BT'),
    authors: authors.length > 0 ? authors : lines('A2', 'ED'),
    date: all('DA', 'PY', 'Y1').find((date) => /\d{4}/.test(date)) ?? '',
    venue: [
      first('JF', 'T2', 'JO', 'JA', 'J2'),
      labelled('vol.', first('VL')),
      labelled('no.', first('IS')),
      labelled('pp.', all('SP', 'EP').join('–')),
      first('PB'),
    ],
    doi: first('DO', 'DI'),
    url: first('UR'),
    keywords: lines('KW'),
    prose: [...new Set(all('AB', 'N2', 'N1', 'RN'))].map((text) =>
      text.replace(/<\/?(?:p|div|br|i|b|em|strong)\b[^<>]*>/g, ' '),
    ),
    paths: lines('L1', 'L4')
      .filter((link) => !/^https?:/.test(link))
      .map(percentDecoded),
  }
}
