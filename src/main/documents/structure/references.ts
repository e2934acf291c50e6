import type { DraftBlock } from '../reader'

/** For a line without its spaces, which letter-spaced headings have anywhere. */
export const LIST_HEADING = new RegExp(
  String.raw`^(?:[\dIVX]{1,4}\.?\s*)?(?:references?(?:andnotes|cited|list)?|notesandreferences|` +
    '(?:selected?)?bibliography|workscited|literaturecited|citedliterature|literatur(?:verzeichnis)?|' +
    'références(?:bibliographiques)?|bibliographie|refer[eê]ncias|bibliograf[ií]a|参考文献|參考文獻|引用文献|참고문헌|' +
    'списоклитературы|литература|المراجع):?$',
  'iu',
)
const YEAR = /\b(?:1[6-9]|20)\d\d[a-z]?\b/
const ADDRESS = /https?:|www\.|\bdoi\b|arxiv|\bISBN\b/i
const NUMBERED = /^(?:\[\w{1,8}\]|\(\d{1,3}\)|\d{1,3}\.)\s/
const AUTHORS = /\p{Lu}[\p{L}-]{1,40},? \p{Lu}\.|\p{Lu}\. ?\p{Lu}\p{Ll}|\bet al\b/u
const VENUE =
  /\b(?:pp?\. ?\d|vol\. ?\d|proc(?:eedings|\.)|journal|press\b|arxiv|doi\b)|\d ?\(\d{1,4}\)|\d, \d{1,6}[–-]\d/i
const OPENS_WITH_AUTHOR = /^\p{Lu}\S{1,30}(?:, \p{Lu}\.| \p{Lu}{1,3}[.,] )/u
/** "Roe (1999). Mills" or "Roe, J. 1999. Mills", where a sentence has "in 1999". */
const DATED = /\((?:1[6-9]|20)\d\d[a-z]?(?:, [^()]{1,20})?\)[.,:] ?\S|\p{L}\.,? (?:1[6-9]|20)\d\d[a-z]?[.;:] ?\S/u
/** "Mills. Tide Press, 1999.", but not "on May 3, 1999." */
const YEAR_APART = /(?<!\p{L} \d{1,2})[.,;，．(（] ?(?:1[6-9]|20)\d\d[a-z]?(?:[.,;:，．()（）]|$)/u
/** A list ends, even with no heading after it, once this many characters in a row cite nothing. */
const LONGEST_LAPSE = 600
/** After this many entries, the list is one, and a weaker sign will do. */
const SURE_ENTRIES = 3

/** Marks the entries under a heading such as "References", and runs of numbered citations that lack one. */
export function markReferences(blocks: readonly DraftBlock[]): DraftBlock[] {
  const content = blocks.filter(({ kind }) => kind !== 'furniture')
  const headings = new Set<DraftBlock>()
  const entries = new Set<DraftBlock>()
  let run: DraftBlock[] = []
  for (const [index, block] of content.entries()) {
    if (!entries.has(block) && block.text.length < 40 && LIST_HEADING.test(block.text.replace(/\s/g, ''))) {
      const list = listFrom(content, index + 1)
      if (list.length > 0) headings.add(block)
      for (const entry of list) entries.add(entry)
    }
    if (isNumberedCitation(block.text)) run.push(block)
    else run = []
    if (run.length >= 3) for (const entry of run.slice(-3)) entries.add(entry)
  }
  return blocks.map((block) => {
    if (entries.has(block)) return { ...block, kind: 'reference' }
    return headings.has(block) ? { ...block, kind: 'heading' } : block
  })
}

/** A heading alone proves nothing: "Reference" also opens a manual's chapter, and labels a letter's file number. */
function listFrom(blocks: readonly DraftBlock[], start: number): DraftBlock[] {
  const list: DraftBlock[] = []
  const waiting: DraftBlock[] = []
  let [entries, lapse] = [0, 0]
  for (let index = start; lapse < LONGEST_LAPSE; index++) {
    const block = blocks[index]
    if (!block || block.kind === 'heading' || block.kind === 'code') break
    const { text } = block
    const isProse = readsAsProse(text)
    const isInList = entries >= SURE_ENTRIES
    const isEntry = (signsIn(text) > 1 && (isInList || !isProse)) || (isInList && !isProse && mayBeCitation(text))
    // A PDF's entry may come in pieces, of which only some look like one.
    if (isEntry || !isProse) waiting.push(block)
    lapse = isEntry ? 0 : lapse + text.length
    if (!isEntry) continue
    entries++
    list.push(...waiting.splice(0))
  }
  return list
}

function signsIn(text: string): number {
  return [NUMBERED, AUTHORS, VENUE, ADDRESS, YEAR_APART, DATED].filter((sign) => sign.test(text)).length
}

function mayBeCitation(text: string): boolean {
  if (!YEAR.test(text) && !ADDRESS.test(text)) return NUMBERED.test(text) && AUTHORS.test(text)
  return text.length < 400 || NUMBERED.test(text) || VENUE.test(text)
}

/** An entry opens with names, in short parts between commas and stops. Prose opens with a clause. */
function readsAsProse(text: string): boolean {
  // One with no author opens with its title, and is known by its end: "Journal of Ports, 2019."
  if (VENUE.test(/\. [^.]{1,60}\p{L}, \d{4}\.?$/u.exec(text.slice(-80))?.[0] ?? '')) return false
  const opening =
    text
      .slice(0, 300)
      .replace(NUMBERED, '')
      .split(/(?<=\p{L}{3}|\))[.:] |[“"]|https?:/u)[0] ?? ''
  const words = opening.match(/[\p{L}’'-]+/gu) ?? []
  const small = words.filter((word) => /^\p{Ll}/u.test(word)).length
  return /^[\p{Lu}\d]/u.test(opening) && !OPENS_WITH_AUTHOR.test(opening) && small >= 4 && small > words.length / 2
}

function isNumberedCitation(text: string): boolean {
  return (
    NUMBERED.test(text) && AUTHORS.test(text.slice(0, 60)) && YEAR.test(text) && VENUE.test(text) && !readsAsProse(text)
  )
}
