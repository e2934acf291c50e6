import type { Snapshot, TextBlock, TextRange } from '@shared/snapshot'
import { splitSentences } from '../evidence/sentences'
import type { Draft, DraftBlock } from './reader'
import type { Passage } from './types'

/** Long enough to make sense alone, and short enough to be about one thing. */
const SHORTEST_PASSAGE = 500
const LONGEST_PASSAGE = 900
/** A sentence is the unit of quotation, so a longer one is cut. */
const LONGEST_SENTENCE = 600
/** Context is repeated with every passage. */
const LONGEST_CONTEXT = 600
const LONGEST_CAPTION = 160

type PlacedBlock = TextBlock & Pick<DraftBlock, 'sheet' | 'row'>

/** Neighbouring blocks that may share a passage. */
interface Section extends Pick<Passage, 'page' | 'kind' | 'context' | 'section'> {
  blocks: PlacedBlock[]
}

interface Layout extends Pick<Snapshot, 'text' | 'pages'>, Pick<Draft, 'pagesStandAlone'> {
  blocks: PlacedBlock[]
}

/** Every word ends up in a passage or in a passage's context. Furniture that repeats does so once. */
export function cutPassages(layout: Layout): Passage[] {
  return sectionsOf(layout).flatMap(({ blocks, ...section }) =>
    pack(blocks.map((block) => sentencesOf(layout.text, block))).map((sentences) => ({
      start: sentences[0]?.start ?? 0,
      end: sentences.at(-1)?.end ?? 0,
      ...section,
      sentences,
    })),
  )
}

function sectionsOf({ text, pages, blocks, pagesStandAlone }: Layout): Section[] {
  const sections: Section[] = []
  const furniture = new Set([''])
  let open: Section | undefined
  let heading: string | null = null
  let header: string | null = null
  let caption: string | null = null
  let isInTable: boolean = false
  let pageIndex = 0
  for (const [index, block] of blocks.entries()) {
    while ((pages[pageIndex]?.end ?? Infinity) < block.end) pageIndex++
    const ownPage = pagesStandAlone ? pages[pageIndex] : undefined
    if (block.start === ownPage?.start) heading = header = null
    const page = pages[pageIndex]?.page ?? null
    if (block.kind === 'furniture') {
      // What differs from page to page is mostly the page's number.
      const words = text
        .slice(block.start, block.end)
        .replace(/^\d{1,4}\b|\b\d{1,4}(?: ?(?:of|\/) ?\d{1,4})?$/g, '')
        .trim()
      if (!furniture.has(words))
        sections.push({ page, kind: 'furniture', context: null, section: null, blocks: [block] })
      furniture.add(words)
      open = undefined
      continue
    }
    const kind = passageKindOf(block)
    // A stray line or a note interrupts a table; rows of the header's width after it still belong to it.
    const resumesTable: boolean =
      block.kind === 'row' &&
      header !== null &&
      (isInTable || widthOf(header) === widthOf(text.slice(block.start, block.end)))
    isInTable = resumesTable || block.kind === 'header-row'
    let context: string | null = resumesTable ? [caption, header].filter(Boolean).join('\n') : heading
    if (block.kind === 'heading' || block.kind === 'header-row') {
      const label = text.slice(block.start, Math.min(block.end, block.start + LONGEST_CONTEXT)).toWellFormed()
      if (block.kind === 'heading') heading = label
      else {
        const above = blocks.slice(Math.max(0, index - 2), index)
        const line: string | null = captionOf(text, above, pages[pageIndex], caption !== null)
        // An upper tier of merged cells is already part of the header.
        caption = line?.split(' ').some((word) => !label.includes(word)) ? line : null
      }
      header = block.kind === 'header-row' ? label : null
      if (block.end - block.start <= LONGEST_CONTEXT && labels(block, blocks, index + 1, ownPage?.end)) {
        open = undefined
        continue
      }
      // It is no passage's context, so it is a passage itself, together with any such headings before it.
      context = null
    }
    if (!open || open.page !== page || open.kind !== kind || open.context !== context || opensAnew(block, open)) {
      open = { page, kind, context, section: block.sheet ?? heading, blocks: [] }
      sections.push(open)
    }
    open.blocks.push(block)
  }
  return sections
}

/** The line over a header row. It often holds the period and the unit, which alone tell two tables apart. */
function captionOf(text: string, above: TextBlock[], page: TextRange | undefined, lastHadOne: boolean): string | null {
  const line = above.at(-1)
  if (!line || !['heading', 'paragraph', 'header-row'].includes(line.kind) || line.start < (page?.start ?? 0))
    return null
  // Between two tables, it may as well be the upper one's.
  if (line.kind === 'paragraph' && above.at(-2)?.kind === 'row' && !lastHadOne) return null
  const words = text.slice(line.start, line.end)
  return words.length > LONGEST_CAPTION || /[.。]$/.test(words) ? null : words
}

function widthOf(row: string): number {
  return row.split('|').length
}

function opensAnew(block: TextBlock, open: Section): boolean {
  return block.kind === 'heading' && open.blocks.at(-1)?.kind !== 'heading'
}

/** Whether the heading or header row `label` is the context of what starts at `from`, before the offset `end`. */
function labels(label: TextBlock, blocks: readonly TextBlock[], from: number, end: number = Infinity): boolean {
  let index = from
  while (blocks[index]?.kind === 'furniture') index++
  const next = (blocks[index]?.start ?? end) < end ? blocks[index]?.kind : undefined
  return label.kind === 'heading' ? next !== undefined && next !== 'heading' && next !== 'header-row' : next === 'row'
}

function passageKindOf({ kind }: TextBlock): Passage['kind'] {
  if (kind === 'row' || kind === 'header-row') return 'table'
  return kind === 'reference' ? 'references' : 'prose'
}

function sentencesOf(text: string, { kind, start, end, row }: PlacedBlock): Passage['sentences'] {
  const whole =
    kind === 'paragraph'
      ? splitSentences(text.slice(start, end)).map((range) => ({ start: start + range.start, end: start + range.end }))
      : [{ start, end }]
  const sentences = whole.flatMap((sentence) => cutOverlong(text, sentence))
  return row === undefined ? sentences : sentences.map((sentence) => ({ ...sentence, row }))
}

/** Cuts into pieces of similar length, at the strongest pause near each cut. */
function cutOverlong(text: string, sentence: TextRange): TextRange[] {
  const pieces: TextRange[] = []
  let { start } = sentence
  while (sentence.end - start > LONGEST_SENTENCE) {
    const rest = sentence.end - start
    const window = text.slice(start, start + Math.min(LONGEST_SENTENCE, Math.ceil(rest * 0.7)))
    const pause = ['\n', ' | ', '; ', '. ', ': ', '；', ', ', '，', '、', ' ']
      .map((mark) => window.lastIndexOf(mark) + mark.length)
      .find((position) => position > window.length * 0.4)
    const piece = pause === undefined ? window.replace(/[\uD800-\uDBFF]$/, '') : window.slice(0, pause)
    pieces.push({ start, end: start + piece.trimEnd().length })
    start += piece.length
    while (/\s/.test(text.charAt(start))) start++
  }
  return [...pieces, { start, end: sentence.end }]
}

/** Fills passages with whole blocks where they fit, and otherwise shares a long block's sentences evenly. */
function pack(blocks: readonly TextRange[][]): TextRange[][] {
  const sectionEnd = blocks.at(-1)?.at(-1)?.end ?? 0
  const passages: TextRange[][] = []
  for (const sentences of blocks) {
    const blockEnd = sentences.at(-1)?.end ?? 0
    for (const [index, sentence] of sentences.entries()) {
      const current = passages.at(-1)
      const start = current?.[0]?.start ?? 0
      const length = sentence.start - start
      const overflows = (index === 0 && length >= SHORTEST_PASSAGE ? blockEnd : sentence.end) - start > LONGEST_PASSAGE
      const leavesScrap = sectionEnd - start > LONGEST_PASSAGE && length >= Math.max(sectionEnd - sentence.start, 400)
      if (!current || overflows || leavesScrap) passages.push([sentence])
      else current.push(sentence)
    }
  }
  return passages
}
