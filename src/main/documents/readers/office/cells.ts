import { joinRuns } from '../../structure/spans'
import { isUnseen, NO_FILL, topFill, WHITE, type Colour } from '../colours'
import { textInFont } from '../symbol-fonts'
import { NOT_CALCULATED, type Place, type Sheet } from '../tabular/sheet'
import { displayNumber, withSign } from './number-format'

/** The usual way to hide a single cell. */
const BLANK_FORMAT = ';;;'
const COLOUR_IN_FORMAT = /\[(?:black|blue|cyan|green|magenta|red|yellow|color ?\d+)]/i

export interface Font {
  name?: string
  colour?: Colour
  isStruck?: boolean
  isRaised?: boolean
}

export interface CellStyle {
  pattern: string
  font: Font
  fill: Colour
}

export const PLAIN_STYLE: CellStyle = { pattern: 'General', font: {}, fill: NO_FILL }

/** Text in stretches, each in its own font or else in its cell's. */
export type RichText = { text: string; font?: Font }[]

interface CellWriter {
  /** Null is a formula without its result. */
  write(place: Place, value: RichText | number | null, style: CellStyle): void
  /** Hides the cells whose text has the colour of their fill, but for those that something else may colour. */
  close(isRecoloured: (place: Place) => boolean): void
}

/** Writes the cells of an Excel sheet, old or new, as they are displayed. */
export function createCellWriter(sheet: Sheet, countsFrom1904: boolean): CellWriter {
  const unseen: Place[] = []
  return {
    write(place, value, { pattern, font, fill }) {
      const showsNothing = pattern === BLANK_FORMAT
      const shown = (number: number): string =>
        withSign(displayNumber(String(number), showsNothing ? 'General' : pattern, countsFrom1904), number)
      const stretches: RichText =
        typeof value === 'number' ? [{ text: shown(value) }] : (value ?? [{ text: NOT_CALCULATED }])
      const runs = stretches.map(({ text, font: own = font }) => ({ ...own, text: textInFont(text, own.name) }))
      // A cell that is raised as a whole is no power of anything.
      const text = joinRuns(runs.length > 1 ? runs : runs.map((run) => ({ ...run, isRaised: false })))
      if (text.trim() === '') return
      sheet.write(place, text)
      if (showsNothing) sheet.hidden.cells.push(place)
      else if (runs.every(({ colour }) => isUnseen(colour, topFill(fill, WHITE))) && !COLOUR_IN_FORMAT.test(pattern))
        unseen.push(place)
    },
    close(isRecoloured) {
      for (const place of unseen) if (!isRecoloured(place)) sheet.hidden.cells.push(place)
    },
  }
}

/** A colour of Excel's old palette. Unless the workbook redefines them, only black and white are told apart. */
export function indexedColour(index: number, palette: readonly Colour[]): Colour {
  return palette[index] ?? { 0: '000000', 1: WHITE, 8: '000000', 9: WHITE }[index]
}

export function holds([first, last]: [Place, Place], { row, column }: Place): boolean {
  return first.row <= row && row <= last.row && first.column <= column && column <= last.column
}
