import type { TextRange } from '@shared/document/snapshot'
import { splitBefore } from '@shared/lists'
import type { Span } from '@shared/report/schema'
import { spansOf } from '../../text/markdown-inline'
import { splitSentences } from '@shared/report/split-sentences'
import type { Inline } from './inline'
import { markersIn, type Marker } from './markers'
import type { ReferenceList } from './reference-list'
import type { Reference } from './types'

const BETWEEN_MARKERS = /^[\s,;^]*$/
/** A paper does not say of itself that “Roe et al. found that”. */
const ATTRIBUTION =
  /^According to [^,]{1,80}, |^[^,]{1,80}? (?:\p{Ll}+(?:ed|s)|found|find|show|report|argue|note|wrote) that /u
const REFERS_BACK =
  /^(?:They|Their|He|His|She|Her|The authors?|Th(?:e|is|at) (?:same )?(?:study|paper|trial|survey|team))\b/
const OPENING = /[([]\s?(?:(?:sources?|see(?: also)?|via|cf\.):? )?$|\b[Ss]ources?: ?$|\^$/i

/** A sentence as it was written, with what it cites. */
export interface Statement {
  spans: Span[]
  /** Without its citations. */
  words: string
  references: Reference[]
  /** The citations at its very end, which may be meant for the sentences before it too. */
  closing: Reference[]
  /** The works that it names as its subject, of which the next sentences may go on to tell. */
  named: Reference[]
  isCovered: boolean
}

export function statementsIn(inline: Inline, list: ReferenceList): Statement[] {
  const { text } = inline
  const markers = markersIn(inline, list)
  const isCut = new Uint8Array(text.length)
  for (const { start, end } of cutsOf(text, markers)) isCut.fill(1, start, end)
  // Sentences are found in the words alone, so that a citation after the full stop stays with the sentence before it.
  const places = Array.from({ length: text.length }, (_, at) => at).filter((at) => !isCut[at])
  const words = places.map((at) => text.charAt(at)).join('')
  const found = splitSentences(words).filter(
    ({ start, end }, index) => index === 0 || /[\p{L}\p{N}]/u.test(words.slice(start, end)),
  )
  const ranges = found.length === 0 ? [{ start: 0, end: 0 }] : found
  let placed = 0
  return ranges.map((range, index) => {
    const next = ranges[index + 1]
    const start = index === 0 ? 0 : (places[range.start] ?? 0)
    const end = text.slice(0, next ? places[next.start] : undefined).trimEnd().length
    const own: Marker[] = []
    const limit = next ? (places[next.start] ?? 0) : Infinity
    for (let marker = markers[placed]; marker && marker.start < limit; marker = markers[++placed]) own.push(marker)
    const said = words.slice(range.start, range.end)
    // A source does not know its own file's name, nor the figures in it.
    const unnamed = own
      .filter(({ isProse, isNarrative }) => isProse && isNarrative)
      .reduce((rest, file) => rest.replace(text.slice(file.start, file.end), 'it'), said)
    const claimed = own.some(({ isNarrative }) => isNarrative) ? unnamed.replace(ATTRIBUTION, '') : said
    const cited = own.flatMap(({ references }) => references)
    const lastWord = places[range.start + said.replace(/[^\p{L}\p{N}%]+$/u, '').length - 1] ?? -1
    return {
      spans: spansOf({ ...inline, markers: [] }, { start, end }),
      words: claimed.replace(/ +(?=[.,;:!?](?:\s|$))/g, '').replace(/ {2,}/g, ' '),
      // Beside a citation, a note that is a sentence only explains.
      references: cited.every(({ isRemark }) => isRemark) ? cited : cited.filter(({ isRemark }) => !isRemark),
      closing: own
        .flatMap((marker) => (marker.start > lastWord && !marker.isNarrative ? marker.references : []))
        .filter(({ isRemark }) => !isRemark),
      named: own.flatMap((marker) => (marker.isNarrative ? marker.references : [])),
      isCovered: false,
    }
  })
}

/** The stretches that are citations and not words: neighbours as one, with any brackets around them. */
function cutsOf(text: string, markers: Marker[]): TextRange[] {
  const cuts = splitBefore(
    markers.filter(({ isProse }) => !isProse),
    ({ start }, before) => !BETWEEN_MARKERS.test(text.slice(before.at(-1)!.end, start)),
  )
  return cuts.map((cut) => {
    const [start, end] = [cut[0].start, cut.at(-1)!.end]
    const opening = OPENING.exec(text.slice(Math.max(0, start - 16), start))?.[0] ?? ''
    const closing = /^[([]/.test(opening) ? /^(?: ?\+\d+)?\s?[)\]]/.exec(text.slice(end, end + 8))?.[0] : ''
    return closing === undefined ? { start, end } : { start: start - opening.length, end: end + closing.length }
  })
}

/** Gives `references` to the sentences at the end of `statements` that cite nothing. */
export function covered(statements: Statement[], references: Reference[]): Statement[] {
  const from = statements.findLastIndex((statement) => statement.references.length > 0) + 1
  if (references.length === 0) return statements
  return statements.map((statement, index) =>
    index < from ? statement : { ...statement, references, isCovered: true },
  )
}

/** A citation at the end of a paragraph reaches back as far as the one before it. */
export function withClosingCitation(statements: Statement[]): Statement[] {
  const last = statements.at(-1)
  return last ? [...covered(statements.slice(0, -1), last.closing), last] : []
}

/** After "Roe (2020) found …", styles such as APA cite nothing for "She also found …". */
export function withNamedWorks(statements: Statement[]): Statement[] {
  let named: Reference[] = []
  return statements.map((statement) => {
    const goesOn = statement.references.length === 0 && named.length > 0 && REFERS_BACK.test(statement.words)
    if (goesOn) return { ...statement, references: named, isCovered: true }
    named = statement.named
    return statement
  })
}
