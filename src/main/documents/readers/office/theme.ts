import { NO_FILL, WHITE, type Colour } from '../colours'
import { childAt, childrenOf, type XmlElement } from '../xml/tree'
import type { Part } from './part'

/** A theme's colour by a name such as `lt1` or `accent2`. */
export type Theme = (name: string) => Colour

/** `part` is a workbook or a slide master. */
export function themeOf(part: Part | undefined): Theme {
  const scheme = childAt(part?.related('theme')[0]?.parse(), 'themeElements', 'clrScheme')
  return (name) => colourIn(childAt(scheme, name), () => undefined)
}

/** The colour that `holder` holds. One that is lightened, darkened or made transparent is not worked out. */
export function colourIn(holder: XmlElement | undefined, theme: Theme): Colour {
  const [colour] = childrenOf(holder)
  if (!colour || childrenOf(colour).length > 0) return undefined
  const { val = '', lastClr } = colour.attributes
  if (colour.name === 'schemeClr') return theme(val)
  return colour.name === 'srgbClr' ? val : val === 'white' ? WHITE : lastClr
}

/** The fill that a shape's, a cell's or a run's properties state, or null if they state none. */
export function fillIn(properties: XmlElement | undefined, theme: Theme): Colour | null {
  const fill = childrenOf(properties).find(({ name }) => name.endsWith('Fill'))
  if (!fill) return null
  return fill.name === 'noFill' ? NO_FILL : fill.name === 'solidFill' ? colourIn(fill, theme) : undefined
}
