import { childAt, findAll, type XmlElement } from '../zip/xml'

const LONGEST_INHERITANCE = 12

export interface Styles {
  /** A style, then those that it inherits from. */
  lineOf(name: string | undefined): XmlElement[]
  /** A setting of the text, such as `text-position`. */
  settingOf(name: string | undefined, setting: string): string | undefined
  listStyle(name: string | undefined): XmlElement | undefined
}

export function stylesOf(roots: readonly XmlElement[]): Styles {
  const byName = (kind: string): Map<string, XmlElement> =>
    new Map(roots.flatMap((root) => findAll(root, kind)).map((style) => [style.attributes.name ?? '?', style]))
  const styles = byName('style')
  const lists = byName('list-style')

  function lineOf(name: string = ''): XmlElement[] {
    const line: XmlElement[] = []
    let style = styles.get(name)
    while (style && line.length < LONGEST_INHERITANCE) {
      line.push(style)
      style = styles.get(style.attributes['parent-style-name'] ?? '')
    }
    return line
  }

  return {
    lineOf,
    settingOf: (name, setting) =>
      lineOf(name)
        .map((style) => childAt(style, 'text-properties')?.attributes[setting])
        .find(Boolean),
    listStyle: (name = '') => lists.get(name),
  }
}
