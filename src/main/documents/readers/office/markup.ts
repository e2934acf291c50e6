import { childrenOf, type XmlElement } from '../zip/xml'

/** Office saves newer content twice, once for older programs. Only the first form is taken. */
export function shownChildrenOf(parent: XmlElement | undefined): XmlElement[] {
  return childrenOf(parent).flatMap((child) =>
    child.name === 'AlternateContent' ? shownChildrenOf(childrenOf(child)[0]) : child,
  )
}
