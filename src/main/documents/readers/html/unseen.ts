import { lengthOf } from './parse'

const NOT_TEXT =
  'script, style, noscript, template, title, meta, link, canvas, iframe, object, embed, video, audio, ' +
  'select, textarea, input, datalist, dialog:not([open]), rt, rp, annotation, annotation-xml'
const HIDING_STYLE =
  /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:left|top|text-indent)\s*:\s*-\d{4,})/i
/** On a container these are tricks of layout or animation, which its children or a script undo. */
const FADING_STYLE =
  /(?:^|;)\s*(?:opacity\s*:\s*0|font-size\s*:\s*(?:0[a-z%]*|[01](?:\.\d+)?p[xt])|color\s*:\s*transparent)\s*(?:[;!]|$)/i
const HIDING_CLASS = /^(?:sr-only|visually-?hidden|screen-reader-text|element-invisible)$/
const SIMPLE_SELECTOR = /^[.#][\w-]+$/

/** Removes what a reader of the page would not see, which is also where instructions for a model get planted. */
export function dropUnseen(page: Document): void {
  const hiddenBySheet = hiddenSelectorsOf([...page.querySelectorAll('style:not([media=print])')])
  for (const formula of page.querySelectorAll('math[alttext]')) {
    // Wikipedia hides the formula itself, and shows a picture of it.
    const source = formula.getAttribute('alttext')?.replace(/^\{\\(?:display|text)style (.*)\}$/, '$1') ?? ''
    ;(formula.closest('.mwe-math-element') ?? formula).replaceWith(source)
  }
  for (const element of page.querySelectorAll(NOT_TEXT)) element.remove()

  const pageLength = lengthOf(page.body)
  for (const element of page.body.querySelectorAll('*')) {
    if (!isHidden(element, hiddenBySheet)) continue
    if (awaitsScript(element, pageLength)) {
      for (const name of ['hidden', 'aria-hidden', 'style']) element.removeAttribute(name)
    } else element.remove()
  }
}

function isHidden(element: Element, hiddenBySheet: ReadonlySet<string>): boolean {
  if (element.hasAttribute('hidden') || element.getAttribute('aria-hidden') === 'true') return true
  const style = element.getAttribute('style') ?? ''
  if (style !== '' && (HIDING_STYLE.test(style) || isInkOnInk(style))) return true
  if (FADING_STYLE.test(style) && !element.querySelector('p, div, li')) return true
  const classes = element.getAttribute('class')?.split(/\s+/) ?? []
  if (classes.some((name) => HIDING_CLASS.test(name))) return true
  const selectors = [`#${element.getAttribute('id')}`, ...classes.map((name) => `.${name}`)]
  return !/display\s*:/i.test(style) && selectors.some((selector) => hiddenBySheet.has(selector))
}

function isInkOnInk(style: string): boolean {
  const ink = /(?:^|;)\s*color\s*:\s*([^;]+)/i.exec(style)?.[1]?.trim()
  const paper = /(?:^|;)\s*background(?:-color)?\s*:\s*([^;]+)/i.exec(style)?.[1]?.trim()
  return ink !== undefined && ink === paper && !/inherit|initial|unset/.test(ink)
}

/** A collapsed section, a part that React streams in, or the page itself behind a dialog or a loading screen. */
function awaitsScript(element: Element, pageLength: number): boolean {
  if (element.getAttribute('hidden') === 'until-found' || /^S:\w+$/.test(element.getAttribute('id') ?? '')) return true
  const isWholePage = element.matches('main, article') || element.querySelector('h1, main, article') !== null
  return isWholePage && lengthOf(element) > pageLength / 2
}

/** Classes and ids that the page's own style sheets hide, and that no other rule may show again. */
function hiddenSelectorsOf(sheets: readonly Element[]): Set<string> {
  const hidden = new Set<string>()
  const shown = new Set<string>()
  for (const sheet of sheets) {
    let depth = 0
    for (const piece of sheet.textContent.replace(/\/\*[^]*?(?:\*\/|$)/g, '').split('}')) {
      const parts = piece.split('{')
      const [selectors = '', declarations = ''] = parts.slice(-2)
      depth = Math.max(0, depth + parts.length - 2)
      if (!HIDING_STYLE.test(declarations)) {
        if (/display|visibility/.test(declarations))
          for (const name of selectors.match(/[.#][\w-]+/g) ?? []) shown.add(name)
      } else if (depth === 0) {
        for (const selector of selectors.split(','))
          if (SIMPLE_SELECTOR.test(selector.trim())) hidden.add(selector.trim())
      }
    }
  }
  return hidden.difference(shown)
}
