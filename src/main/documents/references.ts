import type { DraftBlock } from './reader'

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
const AUTHORS = /\p{Lu}[\p{L}-]+,? \p{Lu}\.|\p{Lu}\. ?\p{Lu}\p{Ll}|\bet al\b/u
const VENUE = /\b(?:pp?\. ?\d|vol\. ?\d|proc(?:eedings|\.)|journal|press\b|arxiv|doi\b)|\d+ ?\(\d+\)|\d, \d+[–-]\d/i
/** A list ends, even with no heading after it, once this many characters in a row cite nothing. */
const LONGEST_LAPSE = 600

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

/** Requiring citations keeps a manual's "Reference" chapter, or an appendix after the list, usable as evidence. */
function listFrom(blocks: readonly DraftBlock[], start: number): DraftBlock[] {
  let end = start
  let lapse = 0
  for (let index = start; lapse < LONGEST_LAPSE; index++) {
    const block = blocks[index]
    if (!block || block.kind === 'heading' || block.kind === 'code') break
    if (isCitation(block.text)) [end, lapse] = [index + 1, 0]
    else lapse += block.text.length
  }
  return blocks.slice(start, end)
}

function isCitation(text: string): boolean {
  if (!YEAR.test(text) && !ADDRESS.test(text)) return NUMBERED.test(text) && AUTHORS.test(text)
  return text.length < 400 || NUMBERED.test(text) || VENUE.test(text)
}

function isNumberedCitation(text: string): boolean {
  return NUMBERED.test(text) && AUTHORS.test(text.slice(0, 60)) && YEAR.test(text) && VENUE.test(text)
}
