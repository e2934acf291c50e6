import type { HiddenContent } from '../../hidden'
import type { Run } from '../../reader'
import { isUnseen, topFill, type Colour } from '../colours'
import { textInFont, tickBox } from '../symbol-fonts'
import { childAt, childrenOf, findAll, textOf, type XmlElement } from '../xml/tree'
import { shadeOf, type Styles } from './docx-styles'
import { formulaOf } from './formula'
import { isHiddenShape, isOn, shownChildrenOf, valueOf } from './markup'
import type { Part } from './part'

const SIGNS: Record<string, string> = { tab: ' ', ptab: ' ', br: '\n', cr: '\n', noBreakHyphen: '-' }
const UNREAD = new Set(['del', 'moveFrom', 'pPr', 'rPr', 'sdtPr', 'rt'])
const DRAWING = new Set(['anchor', 'inline', 'wsp', 'grpSp'])
const ANCHORED = new Set([
  'footnoteReference',
  'endnoteReference',
  'commentReference',
  'txbxContent',
  'chart',
  'relIds',
  'blipFill',
  'imagedata',
])
/** These draw letters in more than their own colour. */
const EFFECT = /^(?:outline|shadow|emboss|imprint|glow|textOutline|textFill)$/
const HYPERLINK_FIELD = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\]+))/
const NOTE_FIELD = /^\s*NOTEREF\s+(\S+)/
const SYMBOL_FIELD = /^\s*SYMBOL\s+(\w+)(?:.*\\f\s*"([^"]+)")?/i
/** The old Equation Editor keeps a formula in a form of its own, and the sentence around it should show the gap. */
const UNREAD_FORMULA = '[formula]'

/** Where a paragraph's runs are read. */
interface RunContext {
  styles: Styles
  hidden: HiddenContent
  part: Part | undefined
  /** Numbers a reference to a footnote or an endnote. */
  markOf: (anchor: XmlElement) => Run['mark']
  /** The first note mark after each bookmark, which a cross-reference repeats. Null until there is one. */
  bookmarks: Map<string, Run['mark'] | null>
  /** The instructions of the fields that are open. */
  fields: string[]
  /** Gains its notes, comments, text boxes and charts. */
  anchored: XmlElement[]
  /** The paragraph's properties. */
  paragraph: XmlElement | undefined
  background: Colour
  /** Inside a run: the fonts that are set for it, the one that counts first. */
  fonts?: XmlElement[]
}

/** A paragraph's runs with tracked changes accepted. */
export function runsOf(element: XmlElement, context: RunContext): Run[] {
  const { hidden, anchored, fields, bookmarks } = context
  const { name, attributes } = element
  if (UNREAD.has(name)) return []
  if (ANCHORED.has(name)) {
    anchored.push(element)
    const mark = context.markOf(element)
    if (mark) for (const [bookmark, known] of bookmarks) bookmarks.set(bookmark, known ?? mark)
    return [{ text: '', mark }]
  }
  if (name === 'bookmarkStart') bookmarks.set(attributes.name ?? '', null)
  const repeated = bookmarks.get(NOTE_FIELD.exec((name === 't' ? fields.at(-1) : attributes.instr) ?? '')?.[1] ?? ' ')
  if (repeated) return [{ text: '', mark: repeated }]
  if (name === 'r') return formattedRuns(element, context)
  if (attributes.fldCharType === 'begin') fields.push('')
  if (attributes.fldCharType === 'end') return drawnBy(fields.pop())
  if (name === 'instrText') fields.push((fields.pop() ?? '') + textOf(element))
  const own = ownTextOf(element, context.fonts ?? [])
  if (own !== null) {
    // A field that has a result needs none drawn.
    if (SYMBOL_FIELD.test(fields.at(-1) ?? '')) fields.splice(-1, 1, '')
    return [{ text: own, isBreak: own === '\n', link: fields.map(targetOf).findLast(Boolean) }]
  }

  if (childAt(element, 'sdtPr', 'showingPlcHdr')) return []
  if (DRAWING.has(name) && isHiddenShape(element) && hidden.leavesOutText(wordsIn(element))) return []
  const runs = shownChildrenOf(element).flatMap((child) => runsOf(child, context))
  const box = childAt(element, 'sdtPr', 'checkbox')
  if (runs.length === 0)
    return box ? [{ text: tickBox(isOn(valueOf(childAt(box, 'checked')))) }] : drawnBy(attributes.instr)
  const link = name === 'hyperlink' ? context.part?.targetOf(attributes.id) : targetOf(attributes.instr)
  return link ? runs.map((run) => ({ ...run, link })) : runs
}

function formattedRuns(run: XmlElement, context: RunContext): Run[] {
  const settings = context.styles.runSettings(childAt(run, 'rPr'), context.paragraph)
  const setting = (wanted: string): XmlElement | undefined => settings.find(({ name }) => name === wanted)
  const has = (name: string): boolean => isOn(valueOf(setting(name)))
  const background = topFill(shadeOf(setting('highlight')), shadeOf(setting('shd')), context.background)
  const isBlank =
    isUnseen(valueOf(setting('color')), background) &&
    childAt(run, 't') !== undefined &&
    !settings.some((one) => EFFECT.test(one.name) && isOn(valueOf(one)) && !childAt(one, 'noFill'))
  // Unseen words still take up room, which keeps their neighbours apart.
  if ((has('vanish') || isBlank) && context.hidden.leavesOutText(wordsIn(run))) return isBlank ? [{ text: ' ' }] : []
  const inner = { ...context, fonts: settings.filter(({ name }) => name === 'rFonts') }
  // A position is in half points. Converters nudge whole lines by less than this.
  const isRaised = valueOf(setting('vertAlign')) === 'superscript' || Number(valueOf(setting('position'))) >= 5
  const isStruck = has('strike') || has('dstrike')
  return shownChildrenOf(run)
    .flatMap((child) => runsOf(child, inner))
    .map((one) => ({ ...one, isRaised, isStruck }))
}

function targetOf(instruction: string = ''): string | undefined {
  const match = HYPERLINK_FIELD.exec(instruction)
  return match?.[1] ?? match?.[2]
}

/** What a field shows that stores no result. */
function drawnBy(instruction: string = ''): Run[] {
  if (/^\s*EMBED Equation/.test(instruction)) return [{ text: UNREAD_FORMULA }]
  const [, code, font] = SYMBOL_FIELD.exec(instruction) ?? []
  return code ? [{ text: textInFont(String.fromCharCode(Number(code)), font) }] : []
}

/** Its text, without the instructions of its fields. */
export function wordsIn(element: XmlElement): string {
  return findAll(element, 't').map(textOf).join(' ')
}

function ownTextOf(element: XmlElement, fonts: readonly XmlElement[]): string | null {
  const { name, attributes } = element
  switch (name) {
    case 't': {
      const [ascii, other] = [fontOf(fonts, 'ascii'), fontOf(fonts, 'hAnsi')]
      return textOf(element).replace(/([ -~]+)|[^ -~]+/g, (text, isAscii) =>
        textInFont(text, isAscii ? ascii : (other ?? ascii)),
      )
    }
    case 'sym':
    case 'symEx':
      return textInFont(
        String.fromCodePoint(Number.parseInt(attributes.char?.slice(-5) ?? '', 16) || 32),
        attributes.font,
      )
    case 'oMath':
      return formulaOf(element)
    case 'OLEObject':
      return attributes.ProgID?.startsWith('Equation') ? UNREAD_FORMULA : null
    case 'checkBox':
      return tickBox(isOn(valueOf(childAt(element, 'checked') ?? childAt(element, 'default'))))
    case 'ddList': {
      const chosen = Number(valueOf(childAt(element, 'result') ?? childAt(element, 'default')) ?? 0)
      return valueOf(childrenOf(element, 'listEntry')[chosen]) ?? ''
    }
    default:
      return Object.hasOwn(SIGNS, name) ? (SIGNS[name] ?? '') : null
  }
}

/** Word sets a font for each range of characters, by name or as the theme's. */
function fontOf(fonts: readonly XmlElement[], range: 'ascii' | 'hAnsi'): string | undefined {
  return fonts.map(({ attributes }) => attributes[`${range}Theme`] ?? attributes[range]).find(Boolean)
}
