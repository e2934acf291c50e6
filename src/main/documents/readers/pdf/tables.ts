import { joinLines, type Vocabulary } from '../../join-lines'
import { isRightToLeft, shareOf } from './geometry'
import { columnsOf, labelsOf, slotsOf } from './grid'
import { isFigure, type Cell, type Line } from './lines'
import { CAPTION, endsSentence } from './paragraphs'

const TALLEST_HEADER = 9
/** How many lines that are not rows, such as the rest of a cell or a label, may stand between two that are. */
const MOST_STRAYS = 3

/** No label holds one. */
const AMOUNT = /^\d+\.\d\d+$|[$€£]\d*[1-9]\d*,\d{3}\b/
const LONGEST_LABEL = 60

/** Finds the tables among a region's lines, and gives each one header row and rows whose cells keep their columns. */
export function tabulate(lines: readonly Line[], vocabulary: Vocabulary): Line[] {
  const result: Line[] = []
  let done = 0
  for (let index = 0; index < lines.length; index++) {
    if (!lines[index]?.cells) continue
    const end = endOfTable(lines, index)
    const start = Math.max(done, startOfTable(lines, index, end))
    const table = lines.slice(start, end)
    const isTable = table.filter(({ cells }) => cells).length > 1
    result.push(...lines.slice(done, start), ...(isTable ? rowsOf(table, vocabulary) : table))
    done = end
    index = end - 1
  }
  return [...result, ...lines.slice(done)]
}

function endOfTable(lines: readonly Line[], start: number): number {
  let end = start + 1
  for (let index = end; index - end <= MOST_STRAYS; index++) {
    const [above, line] = [lines[index - 1], lines[index]]
    const lastRow = lines.slice(start, end).findLast(({ cells }) => cells)
    if (!above || !line || !lastRow || stepOf(above, line) > (line.cells ? 3.5 : 2.2)) break
    if (!line.cells && !isStray(line, lastRow)) break
    if (line.cells && stepOf(above, line) > 2.2 && isNewHeader(line, above)) break
    const endsCell = index === end && stepOf(above, line) < 1.35 && line.left > lastRow.left + 2 * line.size
    if (line.cells || endsCell) end = index + 1
  }
  return end
}

/** The upper lines of a header are too sparse to be known as rows. */
function startOfTable(lines: readonly Line[], firstRow: number, end: number): number {
  const widest = lines.slice(firstRow, end).reduce((a, b) => (b.right - b.left > a.right - a.left ? b : a))
  for (let start = firstRow; firstRow - start < TALLEST_HEADER; start--) {
    const [line, below] = [lines[start - 1], lines[start]]
    if (!line || !below || stepOf(line, below) > (line.parts.length > 1 ? 2.2 : 1.6) || line.size > below.size * 1.05)
      return start
    const isLabel = line.parts.length > 1 || (isStray(line, widest) && line.left > widest.left + 2 * line.size)
    const endsCaption =
      line.parts.length === 1 &&
      CAPTION.test(lines[start - 2]?.text ?? '') &&
      stepOf(lines[start - 2] ?? line, line) < 1.4
    if (!isLabel || endsCaption || endsSentence(line.text) || CAPTION.test(line.text)) return start
  }
  return firstRow
}

/** In ems. */
function stepOf(above: Line, line: Line): number {
  return (line.baseline - above.baseline) / Math.max(line.size, above.size)
}

function isStray(line: Line, row: Line): boolean {
  const isNarrow = line.parts.every(({ left, right }) => right - left < (row.right - row.left) / 2)
  return isNarrow && line.size < row.size * 1.15 && !CAPTION.test(line.text)
}

function isNewHeader(line: Line, above: Line): boolean {
  return line.parts.length !== above.parts.length && holdsData(above) && !holdsData(line)
}

function holdsData({ parts }: Line): boolean {
  const isValue = (text: string): boolean => isFigure(text) && !/^(?:19|20)\d\d$|\p{L}|^\(.*\)$|[<>＜＞]$/u.test(text)
  return shareOf(parts, ({ text }) => isValue(text)) > 0.2 || parts.some(({ text }) => AMOUNT.test(text))
}

function rowsOf(table: readonly Line[], vocabulary: Vocabulary): Line[] {
  const header = table.slice(0, heightOfHeader(table))
  const body = table.slice(header.length)
  const fullestOfHeader = header.toSorted((a, b) => b.parts.length - a.parts.length).slice(0, 1)
  const columns = columnsOf([...body, ...fullestOfHeader])
  const rows = body.map((line) => ({ line, slots: slotsOf(line, columns) }))
  // Two figures in one column would read as one, so a table with no clear grid stays as it was found.
  const isCrowded = rows.some(({ slots }) => slots.some((slot) => slot.length > 1 && slot.every(isFigure)))
  if (isCrowded || columns.length < 2) {
    return table.map((line) => ({ ...line, isHeader: line === fullestOfHeader[0] && line.cells !== null }))
  }
  const isMirrored = isRightToLeft(table.map(({ text }) => text).join(''))
  const rowOf = (line: Line, slots: string[][]): Line => {
    const cells = slots.map((slot) => joinLines(slot, vocabulary))
    return { ...line, cells: isMirrored ? cells.reverse() : cells }
  }
  return [
    ...header.slice(-1).map((line) => ({ ...rowOf(line, labelsOf(header, columns)), isHeader: true })),
    ...withStraysFolded(rows).map(({ line, slots }) => rowOf(line, slots)),
  ]
}

/** How many lines the header has: those before the first figures or, in a table of words, the first row. */
function heightOfHeader(table: readonly Line[]): number {
  const firstOfData = table.slice(0, TALLEST_HEADER + 1).findIndex(holdsData)
  const width = Math.max(...table.map(({ parts }) => parts.length))
  let height = firstOfData < 0 ? table.findIndex(({ cells }) => cells) + 1 : firstOfData
  // A second full line is a row that happens to have no figures, unless it carries on the labels above.
  const full = table.slice(0, height).filter(({ parts }) => parts.length === width)
  if (full[1] && !full[1].parts.some(({ text }) => /^[\p{Ll}(]/u.test(text))) height = table.indexOf(full[1])
  // A label at the left over the first rows belongs to them.
  const isSideLabel = (line?: Line): boolean =>
    line?.parts.length === 1 && line.left < (table[height]?.left ?? 0) + line.size && !/^\p{Ll}/u.test(line.text)
  while (height > 1 && isSideLabel(table[height - 1])) height--
  const parts = table.slice(0, height).flatMap((line) => line.parts)
  const isLabel = ({ text }: Cell): boolean => /\p{L}{2}|\p{Lo}|\d{4}/u.test(text) && text.length < LONGEST_LABEL
  const isFormula = parts.some(({ text }) => text.startsWith('='))
  return parts.length > 1 && shareOf(parts, isLabel) >= 0.4 && !isFormula ? height : 0
}

interface Row {
  line: Line
  slots: string[][]
}

/** Moves the rest of a cell, or a label centred on several rows, into the row that it belongs to. */
function withStraysFolded(rows: readonly Row[]): Row[] {
  const kept: Row[] = []
  for (const [index, row] of rows.entries()) {
    const { line, slots } = row
    const [above, open, below] = [rows[index - 1], kept.at(-1), rows[index + 1]]
    const fitsIn = (other?: Row): other is Row =>
      !!other && slots.every((slot, at) => slot.length === 0 || !other.slots[at]?.some(isFigure))
    const isRest = line.parts.every(({ text }) => /^[\p{Ll}(]/u.test(text)) || (!line.cells && slots[0]?.length === 0)
    const [up, down] = [above ? stepOf(above.line, line) : Infinity, below ? stepOf(line, below.line) : Infinity]
    if (!holdsData(line) && fitsIn(open) && ((isRest && up < 1.5) || (!line.cells && up < 0.95))) {
      slots.forEach((slot, at) => open.slots[at]?.push(...slot))
    } else if (!line.cells && down < 0.95 && fitsIn(below)) {
      slots.forEach((slot, at) => below.slots[at]?.unshift(...slot))
    } else kept.push(row)
  }
  return kept
}
