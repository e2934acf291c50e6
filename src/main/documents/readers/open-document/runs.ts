import type { HiddenContent } from '../../hidden'
import type { Run } from '../../reader'
import { childAt, childrenOf, findAll, textOf, type XmlElement, type XmlNode } from '../zip/xml'

const SPACE = /^(?:s|tab|line-break)$/
const UNREAD = /^(?:ruby-text|hidden-text|deletion|binary-data)$/
const ANCHORED = /^(?:note|annotation|frame|custom-shape|g|rect|ellipse)$/

/** A paragraph's runs. Its notes, comments and text boxes are added to `anchored`. */
export function runsOf(node: XmlNode, styles: Styles, hidden: HiddenContent, anchored: XmlElement[]): Run[] {
  if (typeof node === 'string') return [{ text: node }]
  if (SPACE.test(node.name)) return [{ text: ' ' }]
  // A formula or a chart is a document of its own, and the sentence around it should show the gap.
  if (childAt(node, 'object')) return [{ text: '[embedded object]' }]
  if (ANCHORED.test(node.name)) {
    anchored.push(node)
    return [{ text: '', mark: noteMarkOf(node) }]
  }
  const setting = (name: string): string | undefined => styles.settingOf(node.attributes['style-name'], name)
  if (UNREAD.test(node.name)) return []
  if ((setting('display') === 'none' || hidesParagraph(node)) && hidden.leavesOutText(textOf(node))) return []
  const isRaised = /^(?:super|[1-9])/.test(setting('text-position') ?? '')
  const isStruck = (setting('text-line-through-style') ?? 'none') !== 'none'
  const link = node.name === 'a' ? node.attributes.href : undefined
  return node.children
    .flatMap((child) => runsOf(child, styles, hidden, anchored))
    .map((run) => ({
      ...run,
      link: run.link ?? link,
      isRaised: run.isRaised || isRaised,
      isStruck: run.isStruck || isStruck,
    }))
}

export function noteMarkOf(anchor: XmlElement): Run['mark'] {
  if (anchor.name !== 'note') return undefined
  const label = textOf(childAt(anchor, 'note-citation'))
  return { label, note: anchor.attributes.id ?? label }
}

function hidesParagraph(paragraph: XmlElement): boolean {
  return childrenOf(paragraph, 'hidden-paragraph').some(({ attributes }) => attributes['is-hidden'] === 'true')
}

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
