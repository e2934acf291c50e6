// What a publisher prints on a first page: the date, the DOI and who holds the copyright.
import { doiIn, isoDateOf } from './fields'
import type { DraftBlock } from '../reader'
import type { Identity } from './content'
import { isOrganisation, PROPER_NAME, withoutFullStop } from './organisation'

const BARE_DOI = /^(?:(?:doi|digital object identifier):? ?)?(?:https?:\/\/(?:dx\.)?doi\.org\/)?10\.\d{4,9}\/\S+$/i
/** How a publisher's small print on a first page goes. */
const IMPRINT = /©|\b(?:ISBN|ISSN)\b|^(?:received|published|cite this|citation:|to cite this|ACM Reference Format)/i
const ARXIV_STAMP = /^arXiv:(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\/\d{7})v\d+ (?:\[\S+\] )?(\d\d? \w{3} \d{4})$/
const DATE = String.raw`(?:\d\d? )?(?:\p{L}{3,9}\.? )?(?:\d\d?, )?(?:19|20)\d\d(?:-\d\d-\d\d)?\b`
const PUBLISHED = new RegExp(
  String.raw`\b(?:Published(?: online| on)?|Publication date|Date of publication|^Date|^FOR RELEASE):? (${DATE})`,
  'u',
)
const COPYRIGHT = /(?:©|\bCopyright(?: ©| \(c\))?) ?(?:The Author\(s\),? )?((?:19|20)\d\d)(?! ?[-–,] ?\d)/g
/** A running head that names a journal's issue. */
const ISSUE = /\bvol(?:\.|ume) ?\d+.*\b((?:19|20)\d\d)\b|\b\d+ \(((?:19|20)\d\d)\) \d+/gi
const HOLDER = new RegExp(
  String.raw`^(?:(?:Copyright )?©|Copyright|Published by|Prepared by):? ?(?:[\d–-]{4,9},? )?(?:by )?(?:the )?(${PROPER_NAME})`,
  'u',
)

export function imprintOf(firstPage: readonly DraftBlock[]): Partial<Identity> {
  const stamp = firstPage.map(({ kind, text }) => kind === 'furniture' && ARXIV_STAMP.exec(text)).find(Boolean) || null
  return {
    published: printedDatesIn(firstPage, stamp?.[2]).map(isoDateOf).find(Boolean),
    doi: printedDoiIn(firstPage) ?? (stamp && `10.48550/arxiv.${stamp[1]?.toLowerCase()}`),
  }
}

/** The one organisation that `lines` say made the document or holds its copyright. */
export function issuerIn(lines: readonly string[]): string | null {
  const names = lines.flatMap((line) => HOLDER.exec(line)?.[1] ?? [])
  return soleOf(names.map((name) => withoutFullStop(name.replace(/ (?:\d{4}|All)\b.*/, ''))).filter(isOrganisation))
}

/** The most telling first. */
function printedDatesIn(firstPage: readonly DraftBlock[], stamped: string | undefined): string[] {
  const smallPrint = firstPage.filter(
    ({ kind, text }) => kind === 'furniture' || IMPRINT.test(text) || text.length < 80,
  )
  const heads = firstPage.filter(({ kind, text }) => kind === 'furniture' && !/download|access/i.test(text))
  const yearsIn = (some: readonly DraftBlock[], pattern: RegExp): string[] =>
    some.flatMap(({ text }) => [...text.matchAll(pattern)].flatMap((match) => match[1] ?? match[2] ?? []))
  return [
    soleOf(smallPrint.flatMap(({ text }) => PUBLISHED.exec(text)?.[1] ?? [])),
    soleOf(yearsIn(heads, ISSUE)),
    stamped,
    soleOf(yearsIn(firstPage, COPYRIGHT)),
  ].flatMap((date) => date ?? [])
}

/** A paper's own DOI stands in a margin, in the imprint or on a line of its own. One in a sentence is another work's. */
function printedDoiIn(firstPage: readonly DraftBlock[]): string | null {
  const lines = firstPage.filter(({ kind, text }) => kind === 'furniture' || BARE_DOI.test(text) || IMPRINT.test(text))
  return soleOf(lines.flatMap(({ text }) => doiIn(text) ?? []))
}

/** The one value that all agree on. */
function soleOf(values: readonly string[]): string | null {
  return new Set(values).size === 1 ? (values[0] ?? null) : null
}
