import { CsvError, parse } from 'csv-parse/sync'
import { decodeText } from '../decode'
import { joinCells, type Draft, type DraftBlock, type ReaderInput } from '../reader'

/** In order of preference: where both split evenly, the commas are inside the cells. */
const DELIMITERS = ['\t', ';', ',', '|']
const SAMPLE_CHARACTERS = 64 * 1024
const MOST_TITLE_ROWS = 12

export function read({ bytes }: ReaderInput): Draft {
  const source = decodeText(bytes)
  const [declaration = '', declared] = /^"?sep=(.)"?[,;\t]*\n/i.exec(source) ?? []
  const body = source.slice(declaration.length)
  const { rows, warning } = parseRows(body, declared ?? sniffDelimiter(body))
  const headerIndex = findHeader(rows)
  // A sheet whose table starts in column B is saved with an empty first column.
  const margin = rows.reduce((least, row) => Math.min(least, row.findIndex(isFilled)), Infinity)
  const blocks = rows.map((row, index): DraftBlock => {
    if (index < headerIndex) return { kind: 'paragraph', text: row.filter(isFilled).join(' ') }
    const isHeader = index === headerIndex && !row.filter(isFilled).every((cell) => isData(cell))
    return { kind: isHeader ? 'header-row' : 'row', text: joinCells(row.slice(margin)) }
  })
  const title = headerIndex > 0 ? (blocks[0]?.text.replace(/^#\s*/, '') ?? null) : null
  return { ok: true, title, blocks, warning }
}

function parseRows(text: string, delimiter: string): { rows: string[][]; warning?: string } {
  const options = { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true }
  const filled = (rows: string[][]): string[][] => rows.filter((row) => row.some(isFilled))
  try {
    // Trimming lets a quoted cell follow a space, as people type them, but would swallow tabs between empty cells.
    return { rows: filled(parse(text, { ...options, ltrim: delimiter !== '\t' })) }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    return {
      rows: filled(parse(text, { ...options, quote: false })),
      warning: 'A quotation mark is never closed, so quoted cells may be split wrongly.',
    }
  }
}

/** The delimiter that splits the most rows into the same number of cells. */
function sniffDelimiter(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS)
  const scores = DELIMITERS.map((delimiter) => {
    const { rows, warning } = parseRows(sample, delimiter)
    const width = usualWidth(rows.map((row) => row.length))
    const even = rows.filter((row) => row.length === width).length / rows.length
    // Quotes left inside cells show that the split fell in the wrong places.
    const stray = warning ? 0 : rows.filter((row) => row.some((cell) => /^"|"$/.test(cell))).length / rows.length
    return width < 2 ? 0 : even - stray / 2 + Math.min(width, 20) / 1000 - (delimiter === ',' ? 0.02 : 0)
  })
  const best = Math.max(...scores)
  return best > 0.3 ? (DELIMITERS[scores.indexOf(best)] ?? ',') : ','
}

/** The commonest width above one, or 1 if there is none. */
function usualWidth(widths: readonly number[]): number {
  const byWidth = Map.groupBy(
    widths.filter((width) => width > 1),
    (width) => width,
  )
  return [...byWidth].sort(([a, some], [b, others]) => others.length - some.length || b - a)[0]?.[0] ?? 1
}

/** Titles and notes above a table fill far fewer cells than its header does. */
function findHeader(rows: readonly string[][]): number {
  const counts = rows.slice(0, 200).map((row) => row.filter(isFilled).length)
  const width = usualWidth(counts)
  const index = rows.slice(0, MOST_TITLE_ROWS + 1).findIndex((row, position) => {
    const count = counts[position] ?? 0
    const lacksCorner = !isFilled(row[0] ?? '') && count === width - 1 && isFilled(rows[position + 1]?.[0] ?? '')
    return (count > width / 2 || lacksCorner) && !(row[0]?.startsWith('# ') && count < width)
  })
  return Math.max(index, 0)
}

function isFilled(cell: string): boolean {
  return cell.trim() !== ''
}

/** A number that is not a year, which could name a column. */
function isData(cell: string): boolean {
  return /^[-+\d.,%\s]+$/.test(cell) && !/^(?:19|20)\d\d$/.test(cell)
}
