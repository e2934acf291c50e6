import { type Inline, join, plain, slice } from './inline'
import { covered, type Statement, statementsIn, withClosingCitation, withNamedWorks } from './prose'
import type { ReferenceList } from './reference-list'
import type { PlacedBlock } from './sections'
import type { Reference } from './types'

export const ITEM_NUMBER = /^\d{1,3}[.)] /
const SOURCE_COLUMN = /^(?:sources?|references?|refs?\.?|citations?|links?|study)$/i
/** A date and a byline, or a tally. */
const MASTHEAD = / · |^Sentences: /
const LONGEST_ROW_LABEL_WORDS = 8

/** A block with its sentences: a row's by cell, a paragraph's as one cell, and none where nothing can be claimed. */
export interface ParsedBlock {
  block: PlacedBlock
  cells: Statement[][]
}

/** Reads each block, and carries citations across blocks where they are meant for a list, a table or a quotation. */
export function withStatements(blocks: PlacedBlock[], list: ReferenceList): ParsedBlock[] {
  const parsedBlocks: ParsedBlock[] = []
  let header: string[] = []
  let leadIn: Reference[] = []
  for (const block of blocks) {
    const { text } = block
    if (block.kind === 'header-row' || block.kind === 'row') {
      const cells = (block.cells ?? [block]).map((cell) => statementsIn(cell, list))
      if (block.kind === 'header-row') header = cells.map(wordsIn)
      const claims = block.kind === 'row' && block.role === 'body'
      parsedBlocks.push({
        block,
        cells: claims ? rowOf(cells, header, leadIn) : cells.map((cell) => cell.map(withoutClaim)),
      })
      continue
    }
    header = []
    const isProse = block.role === 'body' && block.kind !== 'code'
    const isCredit = isProse && /^[—―] /.test(text)
    const inline = isCredit ? asBracket(block) : block
    const statements = isProse ? withClosingCitation(withNamedWorks(statementsIn(inline, list))).map(unnumbered) : []
    const cited = statements.flatMap(({ references }) => references)
    const saysNothing = statements.every(({ words }) => !/[\p{L}\p{N}]/u.test(words))
    const isItem = block.isItem === true || ITEM_NUMBER.test(text)
    if (saysNothing && !isItem) coverEarlier(parsedBlocks, cited)
    const claimsNothing =
      saysNothing || isCredit || (cited.length === 0 && parsedBlocks.length < 3 && MASTHEAD.test(text))
    parsedBlocks.push({ block, cells: claimsNothing ? [] : [isItem ? covered(statements, leadIn) : statements] })
    const last = statements.at(-1)
    if (!isItem) leadIn = last && /[:：]$/.test(last.words) ? last.references : []
  }
  return parsedBlocks
}

/** The credit under a quotation, "— Roe (2020)", reads as the citation "(Roe, 2020)". */
function asBracket(credit: Inline): Inline {
  const work = credit.text.replace(/ \([^()]*\p{L}[^()]*\)$/u, '')
  const [dated = '', year] = / \((\d{4})\)$/.exec(work) ?? []
  return join([plain('('), slice(credit, 2, work.length - dated.length), plain(year ? `, ${year})` : ')')], '')
}

/** A line of nothing but citations speaks for the paragraph, the list or the table above it. */
function coverEarlier(parsedBlocks: ParsedBlock[], references: Reference[]): void {
  const isGrouped = ({ block }: ParsedBlock): boolean => block.isItem === true || block.kind === 'row'
  const start = Math.min(parsedBlocks.findLastIndex((one) => !isGrouped(one)) + 1, parsedBlocks.length - 1)
  for (const one of parsedBlocks.slice(start)) one.cells = one.cells.map((cell) => covered(cell, references))
}

/** A row is often cited once. A cell says nothing without its row's label and its column's heading. */
function rowOf(cells: Statement[][], header: string[], leadIn: Reference[]): Statement[][] {
  const cited = cells.flat().flatMap(({ references }) => references)
  const label = wordsIn(cells[0] ?? [])
  const hasLabel = cells.length > 1 && label.split(' ').length <= LONGEST_ROW_LABEL_WORDS
  return cells.map((cell, column) =>
    cell.map((statement) => {
      const { words, references } = statement
      if ((column === 0 && hasLabel) || SOURCE_COLUMN.test(header[column] ?? '') || !/[\p{L}\p{N}]/u.test(words))
        return withoutClaim(statement)
      const place =
        words.split(' ').length > LONGEST_ROW_LABEL_WORDS
          ? []
          : [hasLabel && label, header[column]?.replace(/\([^()]*\)|\S*\d\S*/g, '').trim()]
      return {
        ...statement,
        words: [place.filter(Boolean).join(', '), words].filter(Boolean).join(': '),
        references: [references, cited, leadIn].find((some) => some.length > 0) ?? [],
      }
    }),
  )
}

/** An item's number is no figure that a source must have. */
function unnumbered(statement: Statement): Statement {
  return { ...statement, words: statement.words.replace(ITEM_NUMBER, '') }
}

function withoutClaim(statement: Statement): Statement {
  return { ...statement, words: '' }
}

function wordsIn(cell: Statement[]): string {
  return cell.map(({ words }) => words).join(' ')
}
