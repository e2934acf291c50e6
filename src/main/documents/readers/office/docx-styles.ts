import { childAt, childrenOf, type XmlElement } from '../zip/xml'

const LONGEST_INHERITANCE = 12

export interface Styles {
  /** In lower case. Built-in styles have English names in every language. */
  nameOf(id: string | undefined): string
  /** The `val` at `path` in a paragraph's or a run's own properties, or else in its style's. */
  valueOf(properties: XmlElement | undefined, ...path: string[]): string | undefined
  /** A setting of the runs in a paragraph, as its style or the document's defaults give it. */
  runValueIn(paragraph: XmlElement | undefined, setting: string): string | undefined
}

export function stylesOf(root: XmlElement | undefined): Styles {
  const styles = new Map(childrenOf(root, 'style').map((style) => [style.attributes.styleId ?? '', style]))
  const defaults = childAt(root, 'docDefaults', 'rPrDefault', 'rPr')

  function inherited(link: XmlElement | undefined, path: string[]): XmlElement | undefined {
    for (let step = 0; link && step < LONGEST_INHERITANCE; step++) {
      const style = styles.get(link.attributes.val ?? '')
      const found = childAt(style, ...path)
      if (found) return found
      link = childAt(style, 'basedOn')
    }
    return undefined
  }

  return {
    nameOf: (id = '') => (childAt(styles.get(id), 'name')?.attributes.val ?? id).toLowerCase(),
    valueOf(properties, ...path) {
      if (!properties) return undefined
      const link = childAt(properties, 'pStyle') ?? childAt(properties, 'rStyle')
      return valueOf(childAt(properties, ...path) ?? inherited(link, [properties.name, ...path]))
    },
    runValueIn: (paragraph, setting) =>
      valueOf(inherited(childAt(paragraph, 'pStyle'), ['rPr', setting]) ?? childAt(defaults, setting)),
  }
}

/** A switch such as <w:strike/> is on by being there. */
function valueOf(setting: XmlElement | undefined): string | undefined {
  return setting && (setting.attributes.val ?? 'true')
}
