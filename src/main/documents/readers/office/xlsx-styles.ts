import { NO_FILL, type Colour } from '../colours'
import { childAt, childrenOf, findAll, type XmlElement } from '../xml/tree'
import { indexedColour, type CellStyle, type Font } from './cells'
import { isOn, valueOf } from './markup'
import { builtInFormat } from './number-format'
import type { Part } from './part'
import { themeOf } from './theme'

/** In the order in which a workbook numbers them. */
const THEME_COLOURS = ['lt1', 'dk1', 'lt2', 'dk2', 'accent1', 'accent2', 'accent3', 'accent4', 'accent5', 'accent6']

export interface Styles {
  /** A tick box shows the cell's TRUE or FALSE. */
  cells: (CellStyle & { isTickBox?: boolean })[]
  /** From a `font`, or from a run's properties. */
  fontOf(element: XmlElement): Font
}

export function stylesOf(workbook: Part): Styles {
  const root = workbook.related('styles')[0]?.parse()
  const theme = themeOf(workbook)
  const listed = (...path: string[]): XmlElement[] => childrenOf(childAt(root, ...path))
  const palette = listed('colors', 'indexedColors').map(({ attributes }) => attributes.rgb?.slice(-6))

  function colourOf(element: XmlElement | undefined): Colour {
    const { rgb, indexed, theme: number, tint = '0' } = element?.attributes ?? {}
    if (Number(tint) !== 0) return undefined
    return number
      ? theme(THEME_COLOURS[Number(number)] ?? '')
      : (rgb?.slice(-6) ?? indexedColour(Number(indexed), palette))
  }

  function fontOf(element: XmlElement): Font {
    return {
      name: (childAt(element, 'name') ?? childAt(element, 'rFont'))?.attributes.val,
      colour: colourOf(childAt(element, 'color')),
      isStruck: isOn(valueOf(childAt(element, 'strike'))),
      isRaised: childAt(element, 'vertAlign')?.attributes.val === 'superscript',
    }
  }

  const patterns = new Map(listed('numFmts').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]))
  const fonts = listed('fonts').map(fontOf)
  const fills = listed('fills').map((fill) => {
    if (childAt(fill, 'gradientFill')) return undefined
    const { patternType = 'none' } = childAt(fill, 'patternFill')?.attributes ?? {}
    if (patternType === 'none') return NO_FILL
    return patternType === 'solid' ? colourOf(childAt(fill, 'patternFill', 'fgColor')) : undefined
  })
  const cells = listed('cellXfs').map((style) => {
    const { numFmtId, fontId = '0', fillId = '0' } = style.attributes
    return {
      pattern: patterns.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
      font: fonts[Number(fontId)] ?? {},
      fill: fills[Number(fillId)],
      isTickBox: findAll(style, 'xfComplement').length > 0,
    }
  })
  return { cells, fontOf }
}
