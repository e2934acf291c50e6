import { isPrinted } from '../../byline'
import { cleanLine } from '../../clean-text'
import { doiIn, isoDateOf, MOST_AUTHORS } from '../../credits'
import type { Credits, DraftBlock } from '../../reader'
import { markReferences } from '../../references'
import { authorsIn } from './byline'
import type { Layout } from './layout'
import type { Xmp } from './xmp'

const BARE_DOI = /^(?:(?:doi|digital object identifier):? ?)?(?:https?:\/\/(?:dx\.)?doi\.org\/)?10\.\d{4,9}\/\S+$/i
/** How a publisher's small print on a first page goes. */
const IMPRINT = /©|\b(?:ISBN|ISSN)\b|^(?:received|published|cite this|citation:|to cite this|ACM Reference Format)/i
const ARXIV_STAMP = /^arXiv:(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\/\d{7})v\d+ (?:\[\S+\] )?(\d\d? \w{3} \d{4})$/
const DATE = String.raw`(?:\d\d? )?(?:\p{L}{3,9}\.? )?(?:\d\d?, )?(?:19|20)\d\d\b`
const PUBLISHED = new RegExp(
  String.raw`\b(?:Published(?: online| on)?|Publication date|Date of publication):? (${DATE})`,
  'u',
)
const COPYRIGHT = /(?:©|\bCopyright(?: ©| \(c\))?) ?(?:The Author\(s\),? )?((?:19|20)\d\d)(?! ?[-–,] ?\d)/g
/** A running head that names a journal's issue. */
const ISSUE = /\bvol(?:\.|ume) ?\d+.*\b((?:19|20)\d\d)\b|\b\d+ \(((?:19|20)\d\d)\) \d+/gi

interface Declared {
  author: string
  packets: readonly Xmp[]
}

/** A PDF's author is often whoever saved it, and its dates are the file's, so only what the first page bears out is kept. */
export function creditsOf({ title, blocks, underTitle }: Layout, { author, packets }: Declared): Credits {
  const firstPage = markReferences(blocks.filter(({ page }) => page === 1)).filter(({ kind }) => kind !== 'reference')
  const printed = cleanLine(firstPage.map(({ text }) => text).join(' ')).toLowerCase()
  const doisOf = (xmp: Xmp): string[] =>
    ['prism:doi', 'pdfx:doi', 'crossmark:doi'].flatMap(xmp).flatMap((doi) => doiIn(doi) ?? [])
  const own = packets.find(
    (xmp) =>
      doisOf(xmp).some((doi) => printed.includes(doi)) || xmp('dc:title').some((text) => isSameText(text, title)),
  )
  const declared = [...packets.map((xmp) => xmp('dc:creator')), [author]]
    .map((fields) => fields.flatMap((field) => field.split(/[;,&]| and /)).flatMap((name) => cleanLine(name) || []))
    .find((names) => names.length > 0 && names.every((name) => isPrinted(name, printed)))
  const named = authorsIn(
    underTitle,
    blocks
      .slice(0, 300)
      .map(({ text }) => text)
      .join(' '),
  )
  const stamp = firstPage.map(({ kind, text }) => kind === 'furniture' && ARXIV_STAMP.exec(text)).find(Boolean) || null
  const dates = [
    ...(own ? ['prism:publicationDate', 'prism:coverDate'].flatMap(own) : []),
    ...printedDatesIn(firstPage, stamp?.[2]),
  ]
  return {
    // Publishers often declare only the first author.
    authors: (declared && declared.length >= named.length ? declared : named).slice(0, MOST_AUTHORS),
    published: dates.map(isoDateOf).find(Boolean) ?? null,
    doi: (own && doisOf(own)[0]) ?? printedDoiIn(firstPage) ?? (stamp && `10.48550/arxiv.${stamp[1]?.toLowerCase()}`),
  }
}

function isSameText(a: string, b: string | null): boolean {
  return cleanLine(a).toLowerCase() === b?.toLowerCase()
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
