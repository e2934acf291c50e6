import type { HiddenContent } from '../../hidden'
import type { Run } from '../../reader'
import { isUnseen, type Colour } from '../colours'
import { formulaOf } from '../mathml'
import { textInFont, tickBox } from '../symbol-fonts'
import { childAt, childrenOf, findAll, textOf, type XmlElement, type XmlNode } from '../xml/tree'
import type { Look, Styles } from './styles'

const SPACE = /^(?:s|tab|line-break)$/
const UNREAD = /^(?:ruby-text|hidden-text|deletion|binary-data)$/
const ANCHORED = /^(?:note|annotation|frame|custom-shape|g|rect|ellipse)$/

/** Where runs are read. */
export interface RunContext {
  styles: Styles
  hidden: HiddenContent
  look: Look
  /** What each control of a form shows, by its id. */
  controls: ReadonlyMap<string | undefined, string>
  /** The content of a formula or a chart, which is a document of its own. */
  embedded: (object: XmlElement) => XmlElement | undefined
  /** On a slide, where what lies behind text is not in its styles. */
  isUnseenOnSlide?: (colour: Colour) => boolean
}

/** A paragraph's runs. Its notes, comments, text boxes and charts are added to `anchored`. */
export function runsOf(node: XmlNode, context: RunContext, anchored: XmlElement[]): Run[] {
  const { styles, hidden, look } = context
  if (typeof node === 'string') {
    const isBlank =
      isUnseen(look.colour, look.background) || (!look.background && context.isUnseenOnSlide?.(look.colour))
    if (isBlank && hidden.leavesOutText(node)) return [{ text: ' ' }]
    return [{ text: textInFont(node, look.font), isRaised: look.isRaised, isStruck: look.isStruck }]
  }
  const own = ownTextOf(node, context)
  if (own !== undefined) return [{ text: own, isStruck: look.isStruck }]
  if (ANCHORED.test(node.name)) {
    anchored.push(node)
    return [{ text: '', mark: noteMarkOf(node) }]
  }
  if (UNREAD.test(node.name)) return []
  const style = node.attributes['style-name']
  const isHidden = styles.settingOf(style, 'text', 'display') === 'none' || hidesParagraph(node)
  if (isHidden && hidden.leavesOutText(textOf(node))) return []
  const inner = { ...context, look: styles.lookOf(style, look) }
  const runs = node.children.flatMap((child) => runsOf(child, inner, anchored))
  return node.name === 'a' ? runs.map((run) => ({ link: node.attributes.href, ...run })) : runs
}

/** The text of a space, a control, a form field or a formula. */
export function ownTextOf(element: XmlElement, { controls, embedded }: RunContext): string | undefined {
  const { name, attributes } = element
  if (SPACE.test(name)) return ' '
  if (name === 'control') return controls.get(attributes.control) ?? ''
  if (name.startsWith('fieldmark')) return fieldTextOf(element)
  const object = childAt(element, 'object')
  if (!object) return undefined
  const content = embedded(object)
  if (content?.name === 'math') return formulaOf(content)
  return childAt(content, 'body', 'chart') ? undefined : '[embedded object]'
}

/** The form fields of a document that began in Word. */
function fieldTextOf(field: XmlElement): string {
  const values = (name: string): string[] =>
    childrenOf(field, 'param').flatMap(({ attributes }) => (attributes.name === name ? (attributes.value ?? '') : []))
  if (field.attributes.type?.endsWith('FORMCHECKBOX')) return tickBox(values('Checkbox_Checked')[0] === 'true')
  return values('Dropdown_ListEntry')[Number(values('Dropdown_Selected')[0] ?? 0)] ?? ''
}

/** What each control in the forms under `root` shows, by its id. */
export function controlsIn(root: XmlElement): [id: string | undefined, text: string][] {
  const entriesOf = (control: XmlElement): [string | undefined, string][] => {
    const {
      id,
      label = '',
      'current-state': state,
      'current-selected': selected,
      'current-value': value,
    } = control.attributes
    if (control.name === 'form') return childrenOf(control).flatMap(entriesOf)
    if (/^(?:checkbox|radio)$/.test(control.name))
      return [[id, `${tickBox(state === 'checked' || selected === 'true')} ${label}`.trim()]]
    const chosen = childrenOf(control, 'option').filter(({ attributes }) => attributes['current-selected'] === 'true')
    return [[id, value ?? chosen.map(({ attributes }) => attributes.label).join(', ')]]
  }
  return findAll(root, 'form').flatMap(entriesOf)
}

export function noteMarkOf(anchor: XmlElement): Run['mark'] {
  if (anchor.name !== 'note') return undefined
  const label = textOf(childAt(anchor, 'note-citation'))
  return { label, note: anchor.attributes.id ?? label }
}

function hidesParagraph(paragraph: XmlElement): boolean {
  return childrenOf(paragraph, 'hidden-paragraph').some(({ attributes }) => attributes['is-hidden'] === 'true')
}
