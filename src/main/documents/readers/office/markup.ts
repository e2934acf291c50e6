import { childAt, childrenOf, type XmlElement } from '../xml/tree'

/** Office saves newer content twice, once for older programs. Only the first form is taken. */
export function shownChildrenOf(parent: XmlElement | undefined): XmlElement[] {
  return childrenOf(parent).flatMap((child) =>
    child.name === 'AlternateContent' ? shownChildrenOf(childrenOf(child)[0]) : child,
  )
}

export function isOn(value: string | undefined): boolean {
  return /^(?:1|true|on)$/.test(value ?? '')
}

/** A shape, a picture or a group of them that has been hidden in the selection pane. */
export function isHiddenShape(shape: XmlElement): boolean {
  const holders = [shape, ...childrenOf(shape).filter(({ name }) => name.startsWith('nv'))]
  return holders.some((holder) => isOn((childAt(holder, 'cNvPr') ?? childAt(holder, 'docPr'))?.attributes.hidden))
}

/** A switch such as <w:strike/> is on by being there. */
export function valueOf(setting: XmlElement | undefined): string | undefined {
  return setting && (setting.attributes.val ?? 'true')
}
