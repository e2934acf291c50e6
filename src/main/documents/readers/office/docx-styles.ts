import { NO_FILL, WHITE, type Colour } from '../colours'
import { styleChain } from '../style-chain'
import { childAt, childrenOf, findAll, type XmlElement } from '../xml/tree'
import { isOn, valueOf } from './markup'

export interface Styles {
  /** In lower case. Built-in styles have English names in every language. */
  nameOf(id: string | undefined): string
  /** The element at `path` in a paragraph's own properties, or else in its style's. */
  settingOf(paragraph: XmlElement | undefined, ...path: string[]): XmlElement | undefined
  /** All that is set for a run: by itself, its style, its paragraph's style and the document, in that order. */
  runSettings(run: XmlElement | undefined, paragraph: XmlElement | undefined): XmlElement[]
  /** Whether a table's style shades any of its cells. */
  shades(table: XmlElement | undefined): boolean
}

/** Each method takes the element of properties: `pPr`, `rPr` or `tblPr`. */
export function stylesOf(root: XmlElement | undefined): Styles {
  const all = childrenOf(root, 'style')
  const styles = new Map(all.map((style) => [style.attributes.styleId ?? '', style]))
  const usual = all.find(({ attributes }) => attributes.type === 'paragraph' && isOn(attributes.default))
  const defaults = childrenOf(childAt(root, 'docDefaults', 'rPrDefault', 'rPr'))
  const chains = new Map<string | undefined, { styles: XmlElement[]; runSettings: XmlElement[] }>()

  /** A style, then those that it is based on. */
  function chainOf(id: string | undefined): { styles: XmlElement[]; runSettings: XmlElement[] } {
    const known = chains.get(id)
    if (known) return known
    const found = styleChain(styles.get(id ?? ''), (style) => styles.get(valueOf(childAt(style, 'basedOn')) ?? ''))
    const chain = { styles: found, runSettings: found.flatMap((one) => childrenOf(childAt(one, 'rPr'))) }
    chains.set(id, chain)
    return chain
  }

  const paragraphChain = (paragraph: XmlElement | undefined): ReturnType<typeof chainOf> =>
    chainOf(valueOf(childAt(paragraph, 'pStyle')) ?? usual?.attributes.styleId)

  return {
    nameOf: (id = '') => (valueOf(childAt(styles.get(id), 'name')) ?? id).toLowerCase(),
    settingOf: (paragraph, ...path) =>
      childAt(paragraph, ...path) ??
      paragraphChain(paragraph)
        .styles.map((style) => childAt(style, 'pPr', ...path))
        .find(Boolean),
    runSettings: (run, paragraph) =>
      childrenOf(run).concat(
        chainOf(valueOf(childAt(run, 'rStyle'))).runSettings,
        paragraphChain(paragraph).runSettings,
        defaults,
      ),
    shades: (table) =>
      chainOf(valueOf(childAt(table, 'tblStyle'))).styles.some((style) =>
        findAll(style, 'shd').some((shading) => shadeOf(shading) !== NO_FILL),
      ),
  }
}

/** The colour of a `shd` or a `highlight`. */
export function shadeOf(shading: XmlElement | undefined): Colour {
  const { val = 'clear', fill = 'auto' } = shading?.attributes ?? {}
  if (val === 'clear') return fill === 'auto' ? NO_FILL : fill
  return val === 'nil' || val === 'none' ? NO_FILL : val === 'white' ? WHITE : val === 'black' ? '000000' : undefined
}
