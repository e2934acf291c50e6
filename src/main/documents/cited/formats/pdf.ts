import { unaccentedLetters } from '../../../evidence/folding'
import type { Draft, DraftBlock, ReaderInput } from '../../reader'
import { openPdf, sourceOf } from '../../readers/pdf/file'
import { endsSentence } from '../../readers/pdf/paragraphs'
import { read as readPdf } from '../../readers/pdf/read'
import type { ParseFailure } from '../../types'
import { LINK_START, linkEnd } from '../marks'
import { linksOn, type PdfLink } from './pdf-links'

/** How much of what comes before a link's words is used to find them, from the surest try to the last. */
const CONTEXTS = [24, 8, 0]
const SHORTEST_UNIQUE_LABEL = 6

export async function read(input: ReaderInput): Promise<Draft | ParseFailure> {
  const draft = await readPdf(input)
  if (!draft.ok) return draft
  const file = await openPdf(sourceOf(input.bytes), input.password)
  if (!file.ok) return file
  const pages = Map.groupBy(
    draft.blocks.filter(({ kind }) => kind !== 'furniture'),
    ({ page = 1 }) => page,
  )
  const blocks = [...pages].flatMap(([page, own]) => withLinks(own, file.withPage(page, linksOn)))
  return { ...draft, blocks: acrossPages(blocks) }
}

/** Layout reorders and mends a page's text, so a link's words are found again by their letters and digits. */
function withLinks(blocks: DraftBlock[], links: PdfLink[]): DraftBlock[] {
  const pieces = blocks.map(({ text }) => text.split(''))
  const letters = pieces.flatMap((units) =>
    units.flatMap((unit, at) => Array.from(unaccentedLetters(unit), (letter) => ({ letter, units, at }))),
  )
  const page = letters.map(({ letter }) => letter).join('')
  let from = 0
  for (const { label, before, target } of links) {
    const wanted = unaccentedLetters(label)
    const start = CONTEXTS.flatMap((length) => {
      if (length === 0 && wanted.length < SHORTEST_UNIQUE_LABEL) return []
      const lead = length === 0 ? '' : unaccentedLetters(before).slice(-length)
      const found = [page.indexOf(lead + wanted, from - lead.length), page.indexOf(lead + wanted)].find((at) => at >= 0)
      return found === undefined ? [] : found + lead.length
    })[0]
    if (start === undefined) continue
    from = start + wanted.length
    const [first, last] = [letters[start], letters[from - 1]]
    if (wanted !== '' && first) first.units[first.at] = `${LINK_START}${first.units[first.at]}`
    if (last) last.units[last.at] += linkEnd(target)
  }
  return blocks.map((block, index) => ({ ...block, text: pieces[index]?.join('') ?? block.text }))
}

/** Joins a paragraph that a page's end has cut, past any notes at the foot of the page. */
function acrossPages(blocks: DraftBlock[]): DraftBlock[] {
  const joined: DraftBlock[] = []
  for (const block of blocks) {
    const open = joined.findLast(({ text }) => !/^[⁰¹²³⁴-⁹]/.test(text))
    const isCut = open?.kind === 'paragraph' && open.page !== block.page && !endsSentence(open.text)
    if (isCut && block.kind === 'paragraph' && /^\uFDD0?\p{Ll}/u.test(block.text))
      Object.assign(open, { text: `${open.text} ${block.text}`, page: block.page })
    else joined.push({ ...block })
  }
  return joined
}
