import { splitBefore } from '@shared/lists'
import { addressesIn, filesIn, referenceTo } from './addresses'
import { join } from './inline'
import { ENTRY_NUMBER, type PlacedBlock } from './sections'
import { NO_REFERENCE, type Reference } from './types'

/** As Footnote's own exports name a file. */
const FILE = /\bFile: (.+?\.\w{2,5})(?=\s|$)/i
const DATED = /\((?:((?:1[6-9]|20)\d\d[a-z]?)\b[^()]{0,20}|(n\.d\.(?:-[a-z]+)?))\)/
const YEAR = /(?<![\d./-])(?:1[6-9]|20)\d\d[a-z]?(?![\d/-])/

/** A line of a reference list, or a note. */
export interface Entry {
  number: number | null
  /** Its number is raised, as that of a note at the foot of a page is. */
  isRaised: boolean
  note: string | null
  /** Without its number. */
  text: string
  /** With any letter that tells two works of one year apart. */
  year: string | null
  /** One for each address where it gives several. */
  references: Reference[]
  hasIdentifier: boolean
}

export function entriesOf(blocks: PlacedBlock[], fileNames: ReadonlySet<string>): Entry[] {
  const listed = blocks.filter(({ role, kind }) => role === 'entry' && kind !== 'header-row')
  return withAddressLinesJoined(listed).flatMap((block) => {
    const opening = block.note === undefined ? numbersOpening(block.text) : /^\[[^\]]*\] ?/.exec(block.text)?.[0]
    const text = block.text.slice(opening?.length ?? 0)
    const numbers = block.note === undefined ? (opening?.normalize('NFKC').match(/\d+/g)?.map(Number) ?? []) : []
    const addresses = addressesIn(block)
    const words = addresses.reduce((rest, { target }) => rest.replace(target, ''), text)
    const dated = DATED.exec(words)
    const year = dated?.[1] ?? dated?.[2] ?? YEAR.exec(words)?.[0] ?? null
    const found = addresses.flatMap(({ target }) => referenceTo(target) ?? [])
    const file = FILE.exec(words)?.[1] ?? filesIn(words, fileNames)[0]?.target
    const author = /^[\p{L}’' -]{2,60}?(?=,| \p{Lu}{1,3}\b|\. \d| et al| and | &|\.? \()/u.exec(words)?.[0] ?? null
    const work = {
      ...NO_REFERENCE,
      entry: text,
      author,
      year: year && /^\d/.test(year) ? year.slice(0, 4) : null,
      doi: found.find(({ doi }) => doi !== null)?.doi ?? null,
      path: found.find(({ path }) => path !== null)?.path ?? file ?? null,
    }
    const urls = [...new Set(found.flatMap(({ url }) => url ?? []))]
    const name = author && year ? `${author} ${year}` : (found[0]?.label ?? text.slice(0, 30))
    const label = numbers[0] === undefined ? (opening?.trim() ?? name) : `[${numbers[0]}]`
    const references = (urls.length === 0 ? [null] : urls).map((url) => ({ ...work, label, url }))
    const hasIdentifier = found.length > 0 || work.path !== null
    const entry = {
      note: block.note ?? null,
      isRaised: /^[\^⁰¹²³⁴-⁹]/.test(block.text),
      text,
      year,
      references,
      hasIdentifier,
    }
    return (numbers.length === 0 ? [null] : numbers).map((number) => ({ ...entry, number }))
  })
}

/** Some assistants give one entry several numbers: "[1] [4] [5] Title". A PDF or a table may leave only "3 ". */
function numbersOpening(text: string): string | undefined {
  return (/^(?:\[\d{1,3}\] ?){2,}/.exec(text) ?? ENTRY_NUMBER.exec(text) ?? /^(?:\d{1,3} )+(?:\| )?/.exec(text))?.[0]
}

/** An address on a line of its own belongs to the entry above, unless that has one. */
function withAddressLinesJoined(blocks: PlacedBlock[]): PlacedBlock[] {
  return splitBefore(
    blocks,
    ({ isItem, text }, above) =>
      isItem || !/^https?:\/\/\S+$/.test(text) || above.some((line) => /https?:\/\//.test(line.text)),
  ).map((lines) => ({ ...lines[0], ...join(lines, ' ') }))
}
