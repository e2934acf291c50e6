import type { HiddenContent } from '../../hidden'
import { flatten, lengthOf } from './parse'
import { parseStyleSheet, type Style, type StyleRule, stylesOf } from './styles'

export const NOT_TEXT =
  /^(?:script|style|noscript|template|title|meta|link|canvas|iframe|object|embed|video|audio|select|textarea|input|datalist|rt|rp|annotation(?:-xml)?|noembed|noframes)$/
/** What these hide is a menu or a label, which is not worth a warning. */
const CONTROL = /^(?:nav|header|footer|aside|form|dialog|button|label|a)$/
const HIDING_CLASS = /(?<!\S)(?:sr-only|visually-?hidden|screen-reader-text|element-invisible)(?!\S)/
const ZERO = /^0(?:\.0+)?[a-z%]*$/
const TINY = /^(?:0(?:\.0+)?[a-z%]*|[01](?:\.\d+)?p[xt])$/
const FAR_OFF = /^-(?:\d{4,}|\d{3}(?:\.\d+)?(?:r?em|v[wh]))/
const CLIPPED_AWAY = /^(?:rect\((?:[01](?:px)?[\s,]*){4}\)|inset\((?:50|100)%\))$/

/** What an element takes from those around it. A child may undo each of the first three. */
interface Surroundings {
  isInvisible: boolean
  isTiny: boolean
  isTransparent: boolean
  /** It is where the page's own text is, and not in its menus. */
  isInContent: boolean
  isInControl: boolean
}

/** The rules of the style sheet that a link leads to, where the file itself holds that. */
export type LinkedSheets = (href: string) => StyleRule[]

/** Removes what a reader of the page would not see, which is also where instructions for a model get planted. */
export function dropUnseen(page: Document, hidden: HiddenContent, linked: LinkedSheets = () => []): void {
  for (const formula of page.querySelectorAll('math[alttext]')) {
    // Wikipedia hides the formula itself, and shows a picture of it.
    const source = formula.getAttribute('alttext')?.replace(/^\{\\(?:display|text)style (.*)\}$/, '$1') ?? ''
    ;(formula.closest('.mwe-math-element') ?? formula).replaceWith(source)
  }
  const hasScript = page.querySelector('script:not([type="application/ld+json"])') !== null
  // Selectors look at an element's neighbours, so nothing is removed before all are matched.
  const styles = stylesOf(page, rulesOf(page, linked))
  for (const element of page.querySelectorAll('*')) if (NOT_TEXT.test(element.localName)) element.remove()

  const pageLength = lengthOf(page.body)
  const isInContent = page.querySelector('main, article, [role="main"]') === null
  const top = { isInvisible: false, isTiny: false, isTransparent: false, isInControl: false, isInContent }
  const waiting: [Element, Surroundings][] = [[page.body, top]]
  const drop = (node: ChildNode, { isInContent: counts, isInControl }: Surroundings): boolean => {
    const isDropped = counts && !isInControl ? hidden.leavesOutText(textOf(node)) : !hidden.includesText
    if (isDropped) node.remove()
    return isDropped
  }
  // A loop, since tags that are never closed nest deeper than calls can.
  for (const [element, outer] of waiting) {
    const style = styles.get(element) ?? {}
    let own = surroundingsIn(element, style, outer)
    const isGone = element !== page.body && isHidden(element, style)
    if (isGone || (own.isInvisible && !outer.isInvisible)) {
      const isScripted = hasScript || element.getAttribute('aria-hidden') === 'true'
      if (isShownLater(element, isScripted, pageLength)) own = { ...own, isInvisible: false }
      else if (isGone && drop(element, own)) continue
    }
    // Readability would go by these again.
    for (const name of ['hidden', 'aria-hidden', 'style']) element.removeAttribute(name)
    if (own.isInvisible || own.isTiny || own.isTransparent) {
      for (const node of element.childNodes)
        if (node.nodeType === node.TEXT_NODE && node.textContent?.trim()) drop(node, own)
    }
    for (const child of element.children) waiting.push([child, own])
  }
  // Only style rules go by these, and Readability would take some of their words for a menu's.
  for (const frame of [page.documentElement, page.body])
    for (const name of frame.getAttributeNames()) frame.removeAttribute(name)
  flatten(page)
}

function rulesOf(page: Document, linked: LinkedSheets): StyleRule[] {
  return [...page.querySelectorAll('style, link[rel="stylesheet" i]')]
    .filter((sheet) => !sheet.closest('noscript, template'))
    .flatMap((sheet) => {
      const media = sheet.getAttribute('media')?.trim()
      const rules =
        sheet.localName === 'link' ? linked(sheet.getAttribute('href') ?? '') : parseStyleSheet(sheet.textContent)
      return media ? rules.map((rule) => ({ ...rule, media: [media, ...rule.media] })) : rules
    })
}

/** With a space where one element ends and the next begins. */
function textOf(node: ChildNode): string {
  const nodes = [node]
  for (const one of nodes) for (const child of one.childNodes) nodes.push(child)
  return nodes.map((one) => (one.nodeType === one.TEXT_NODE ? one.textContent : '')).join(' ')
}

function surroundingsIn(element: Element, style: Style, outer: Surroundings): Surroundings {
  const { visibility = '', color, 'font-size': size } = style
  const isRelative = size === undefined || /\d(?:em|%)$|inherit/.test(size)
  return {
    isInvisible:
      visibility !== 'visible' && (outer.isInvisible || /^(?:hidden|collapse)$/.test(visibility)) && !isAnimated(style),
    isTiny: TINY.test(size ?? '') || (outer.isTiny && isRelative),
    // Text with a background of its own may be filled with that.
    isTransparent:
      color === undefined ? outer.isTransparent : color === 'transparent' && style.background === undefined,
    isInContent:
      outer.isInContent || /^(?:main|article)$/.test(element.localName) || element.getAttribute('role') === 'main',
    isInControl: outer.isInControl || CONTROL.test(element.localName),
  }
}

/** Whether it is hidden with all that it holds. */
function isHidden(element: Element, style: Style): boolean {
  if (element.hasAttribute('hidden') || element.getAttribute('aria-hidden') === 'true') return true
  if (element.localName === 'dialog' && !element.hasAttribute('open')) return true
  if (style.display === 'none' || style['content-visibility'] === 'hidden') return true
  if (HIDING_CLASS.test(element.getAttributeNode('class')?.value ?? '')) return true
  const has = (pattern: RegExp, ...names: string[]): boolean => names.some((name) => pattern.test(style[name] ?? ''))
  if (has(FAR_OFF, 'left', 'top', 'text-indent') || isInkOnInk(style)) return true
  // A formula is drawn in pieces that are `aria-hidden`, beside a clipped copy that can be read.
  if (has(CLIPPED_AWAY, 'clip', 'clip-path')) return element.querySelector('math') === null
  if (has(ZERO, 'height', 'max-height') && has(/^(?:hidden|clip)$/, 'overflow', 'overflow-y')) return true
  // What is transparent at first is usually faded in, by an animation or by a script.
  const fadesIn = isAnimated(style) || has(/./, 'transition', 'transition-property')
  return has(ZERO, 'opacity') && !fadesIn && !element.querySelector('p, div, li')
}

function isAnimated(style: Style): boolean {
  return (style.animation ?? style['animation-name'] ?? 'none') !== 'none'
}

function isInkOnInk({ color, background, 'background-color': paper = background }: Style): boolean {
  return color !== undefined && color === paper && !/inherit|initial|unset/.test(color)
}

/** A collapsed section, a part that React streams in, or the page itself behind a dialog or a loading screen. */
function isShownLater(element: Element, isScripted: boolean, pageLength: number): boolean {
  if (element.getAttribute('hidden') === 'until-found') return true
  if (!isScripted) return false
  if (/^S:\w+$/.test(element.getAttribute('id') ?? '')) return true
  const isWholePage = element.matches('main, article') || element.querySelector('h1, main, article') !== null
  return isWholePage && lengthOf(element) > pageLength / 2
}
