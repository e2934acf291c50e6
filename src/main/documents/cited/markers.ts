import type { TextRange } from '@shared/document/snapshot'
import { addressesIn, filesIn, referenceTo } from './addresses'
import { authorYearsIn, type AuthorYear } from './author-year'
import type { Inline } from './inline'
import type { ReferenceList } from './reference-list'
import { NO_REFERENCE, type Reference } from './types'

const NUMBERS = String.raw`[1-9]\d{0,2}(?: ?[,;–−-] ?[1-9]\d{0,2}){0,40}`
const BRACKETED = new RegExp(String.raw`\^?[[【]\^?(${NUMBERS})(?:, pp?\. ?[\d–-]+|†[^\]】]{0,40})?[\]】]`, 'g')
const RAISED = /\^([1-9]\d{0,2}(?:[,–-] ?\d{1,3}){0,40})\^?|([¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}(?:[˒,⁻–-] ?[⁰¹²³⁴-⁹]{1,3}){0,40})/g
/** What a raised number is a power of, rather than a note on. */
const BASE_OF_POWER = /(?:(?<![\d.,])(?:10|\d)|(?<!\p{L})(?:\p{L}|[ckmµμnd]m|ft|mc|kg|ha))$/u
/** "… as was shown (3)." and "… as was shown.3", which is what copying leaves of a raised number. */
const UNMARKED = new RegExp(
  String.raw`(?<= )\((${NUMBERS})\)(?=[.,;]|$)|(?<=(?:\p{L}{3}|°[CF]|[%)”"]|\d{4})\.)(\d{1,2}(?:,\d{1,2})*)(?= \p{Lu}|$)`,
  'gu',
)
const KEYS = /\[[^[\]@]{0,20}@[^[\]]{1,300}\]|\\cite[a-z]*\{([^{}]{1,300})\}/g
/** What Footnote's exports put after a sentence. */
const REMARK =
  /\[(?:⚠ [a-zA-Z ,]+|[a-z ]+, accepted on review)\]|\((?:(?:High|Medium|Low) confidence,|Cites \d+ independent) [\w ]+\)|\(= [^()]{1,200}\)/g
const ACCESSED = /(?:, )?\b(?:[Ll]ast )?(?:[Aa]ccessed|[Rr]etrieved):? (?:on )?[\p{L}\d ,./-]{0,18}\d(?=[)\]])/gu
/** A link's words that are no part of the sentence. */
const POINTER =
  /^\W*(?:\d{1,3}|[⁰¹²³⁴-⁹]+|sources?(?: \d+)?|link|ref|here|pdf|(?:https?:|www\.|doi\b|10\.|arxiv).*|[\w.-]+\.[a-z]{2,}\S*)?\W*$/i
const LONGEST_RANGE = 30
/** What stands around a file's name where it is a citation, and no part of the sentence. */
const BEFORE_FILE =
  /(?:[([](?:(?:sources?|see(?: also)?|via|cf\.):? |[^()[\]]*\.\w{2,4}[,;] )?|\bsources?: ?|(?<=^|[.!?] )(See ))([“"]?)$/i
const AFTER_FILE = /^[”"]?(?:,? (?:pp?\.|pages?|rows?|slides?|§) ?\d[\d–-]*)?(?=[)\],;.]|$)/

export interface Marker extends TextRange {
  references: Reference[]
  /** Its words belong to the sentence, as those of most links do. */
  isProse: boolean
  /** It speaks for its own sentence alone: "Roe (2020) found". */
  isNarrative?: boolean
}

/** The citations in a paragraph or a cell, in order. Where two readings overlap, the surer one stands. */
export function markersIn(inline: Inline, list: ReferenceList): Marker[] {
  const { text, styles } = inline
  const notes = inline.links.flatMap(({ start, end, note }) =>
    note === undefined ? [] : { start, end, references: list.byNote(note), isProse: false },
  )
  const files = namedFilesIn(text, list)
  const candidates: Marker[] = [
    ...notes,
    ...linksIn(inline),
    ...files,
    ...matches(text, BRACKETED, ([, numbers = '']) => numbersIn(numbers).flatMap((number) => list.byNumber(number))),
    ...matches(text, RAISED, ({ 1: carets, 2: raised, index }) => {
      if (!list.hasNumbers || BASE_OF_POWER.test(text.slice(Math.max(0, index - 4), index))) return null
      return numbersIn(carets ?? raised ?? '').flatMap((number) => list.byNumber(number, true))
    }),
    ...matches(text, KEYS, ([match, latex]) => keysIn(latex ?? match, latex !== undefined)),
    ...matches(text, /\[\^([\w-]{1,40})\]/g, ([, id = '']) => list.byNote(id)),
    ...matches(text, REMARK, () => []),
    ...matches(text, ACCESSED, () => []),
    ...authorYearsIn(text).flatMap((found) => resolved(found, list)),
    ...matches(text, UNMARKED, ([, round, glued]) => {
      const numbers = numbersIn(round ?? glued ?? '')
      return numbers.every((number) => list.has(number)) ? numbers.flatMap((number) => list.byNumber(number)) : null
    }),
  ]
  const kept: Marker[] = []
  const taken = new Uint8Array(text.length)
  for (const marker of candidates) {
    const isCode = styles[marker.start] === 'code' && !files.includes(marker)
    if (isCode || taken.subarray(marker.start, marker.end).includes(1)) continue
    taken.fill(1, marker.start, marker.end)
    kept.push(marker)
  }
  return kept.toSorted((a, b) => a.start - b.start)
}

function linksIn(inline: Inline): Marker[] {
  const { text } = inline
  const addresses = addressesIn(inline)
  return addresses.map(({ target, start, end }, index) => {
    const [before, after] = [text.slice(Math.max(0, start - 200), start), text.slice(end, end + 200)]
    // In a bracket of links alone, "(Reuters, BBC)", or after the full stop.
    const isBracketed = /[([](?:(?:sources?|see|via):? )?$/i.test(before) && /^(?: ?\+\d+)?[)\],;]/.test(after)
    const followsOne =
      /[([][^()]*[,;] ?$/.test(before) &&
      /^[)\],;]/.test(after) &&
      start - (addresses[index - 1]?.end ?? -Infinity) <= 2
    const isCredited = /\b[Ss]ources?: ?$/.test(before)
    const standsAlone =
      /(?:^|[.!?][”"]?) ?$/.test(before) && /^\.?(?:$| \p{Lu})/u.test(after) && (start > 0 || end - start < 40)
    const isProse = !isBracketed && !isCredited && !followsOne && !standsAlone && !POINTER.test(text.slice(start, end))
    return { start, end, references: [referenceTo(target) ?? []].flat(), isProse }
  })
}

/** Within the sentence's own words, only one of the user's files is a citation: it may be telling of any other. */
function namedFilesIn(text: string, list: ReferenceList): Marker[] {
  return filesIn(text, list.fileNames).flatMap(({ start, end, target, isKnown }): Marker | [] => {
    const path = target.replaceAll('\\', '/')
    const references = [{ ...NO_REFERENCE, label: path.slice(path.lastIndexOf('/') + 1), path }]
    const lead = text.slice(Math.max(0, start - 200), start)
    const [before, after] = [BEFORE_FILE.exec(lead), AFTER_FILE.exec(text.slice(end, end + 30))]
    if (before && after) {
      const [, see = '', quote = ''] = before
      const stop = see && text.startsWith('.', end + after[0].length) ? 1 : 0
      return { start: start - see.length - quote.length, end: end + after[0].length + stop, references, isProse: false }
    }
    return isKnown || /according to $/i.test(lead) ? { start, end, references, isProse: true, isNarrative: true } : []
  })
}

function resolved({ works, isSure, ...place }: AuthorYear, list: ReferenceList): Marker[] {
  const listed = works.map((readings) => readings.map((work) => list.byName(work)).find((found) => found !== null))
  if (!isSure && listed.every((found) => found === undefined)) return []
  const references = works.flatMap((readings, index) => {
    const plainest = readings.find(({ names }) => !names[0]?.includes(' ')) ?? readings[0]
    return listed[index] ?? (plainest ? list.outside(plainest) : [])
  })
  return [{ ...place, references, isProse: false }]
}

function matches(text: string, pattern: RegExp, resolve: (match: RegExpExecArray) => Reference[] | null): Marker[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const references = resolve(match)
    return references ? { start: match.index, end: match.index + match[0].length, references, isProse: false } : []
  })
}

/** "1,3–5" is 1, 3, 4 and 5. */
function numbersIn(written: string): number[] {
  return [...written.normalize('NFKC').matchAll(/(\d+)(?: ?[–−-] ?(\d+))?/g)].flatMap(([, from, to = from]) => {
    const [first, last] = [Number(from), Number(to)]
    if (last < first || last - first > LONGEST_RANGE) return [first, last]
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
  })
}

function keysIn(written: string, isLatex: boolean): Reference[] | null {
  const keys = written.match(isLatex ? /[^\s,]+/g : /(?<=(?<!\w)@)\w(?:[\w:.-]*\w)?/g)
  return keys && keys.map((citationKey) => ({ ...NO_REFERENCE, label: `@${citationKey}`, citationKey }))
}
