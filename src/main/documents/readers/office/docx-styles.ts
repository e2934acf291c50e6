import { childAt, childrenOf, type XmlElement } from '../zip/xml'

const LONGEST_INHERITANCE = 12

export interface Styles {
  /** In lower case. Built-in styles have English names in every language. */
  nameOf(id: string | undefined): string
  /** The `val` at `path` in a paragraph's or a run's own properties, or else in its style's. */
  valueOf(properties: XmlElement | undefined, ...path: string[]): string | undefined
}

export function stylesOf(root: XmlElement | undefined): Styles {
  const styles = new Map(childrenOf(root, 'style').map((style) => [style.attributes.styleId ?? '', style]))
  return {
    nameOf: (id = '') => (childAt(styles.get(id), 'name')?.attributes.val ?? id).toLowerCase(),
    valueOf(properties, ...path) {
      if (!properties) return undefined
      let found = childAt(properties, ...path)
      let link = childAt(properties, 'pStyle') ?? childAt(properties, 'rStyle')
      for (let step = 0; link && !found && step < LONGEST_INHERITANCE; step++) {
        const style = styles.get(link.attributes.val ?? '')
        found = childAt(style, properties.name, ...path)
        link = childAt(style, 'basedOn')
      }
      // A switch such as <w:strike/> is on by being there.
      return found && (found.attributes.val ?? 'true')
    },
  }
}
