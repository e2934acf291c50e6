import type { Run } from '../runs'
import { childAt, childrenOf, textOf, type XmlElement } from '../zip/xml'
import type { Styles } from './docx-styles'
import { formulaOf } from './formula'
import { shownChildrenOf } from './markup'

/** The Symbol font's letters, from A and from a, and the signs that change a figure's meaning. */
const SYMBOL_LETTERS = 'ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ'
const SYMBOL_SIGNS: Record<number, string> = {
  0x2d: '−',
  0xa3: '≤',
  0xa5: '∞',
  0xae: '→',
  0xb0: '°',
  0xb1: '±',
  0xb3: '≥',
  0xb4: '×',
  0xb9: '≠',
  0xbb: '≈',
}
const SIGNS: Record<string, string> = { tab: ' ', ptab: ' ', br: '\n', cr: '\n', noBreakHyphen: '-' }
const UNREAD = new Set(['del', 'moveFrom', 'pPr', 'rPr', 'sdtPr', 'rt'])
const ANCHORED = new Set(['footnoteReference', 'endnoteReference', 'txbxContent', 'chart', 'relIds'])

/** A paragraph's runs with tracked changes accepted. Its notes, text boxes and charts are added to `anchored`. */
export function runsOf(element: XmlElement, styles: Styles, anchored: XmlElement[]): Run[] {
  const { name } = element
  if (UNREAD.has(name)) return []
  if (ANCHORED.has(name)) {
    anchored.push(element)
    return []
  }
  if (name === 't') return [{ text: textOf(element) }]
  if (name === 'oMath') return [{ text: formulaOf(element) }]
  if (name === 'sym') return [{ text: symbolOf(element) }]
  if (Object.hasOwn(SIGNS, name)) return [{ text: SIGNS[name] ?? '' }]

  const properties = name === 'r' ? childrenOf(element, 'rPr')[0] : undefined
  const isOn = (setting: string): boolean => /^(?:true|1|on)$/.test(styles.valueOf(properties, setting) ?? '')
  if (isOn('vanish') || childAt(element, 'sdtPr', 'showingPlcHdr')) return []
  const runs = shownChildrenOf(element).flatMap((child) => runsOf(child, styles, anchored))
  if (!properties) return runs
  const isRaised = styles.valueOf(properties, 'vertAlign') === 'superscript'
  const isStruck = isOn('strike') || isOn('dstrike')
  return runs.map(({ text }) => ({ text, isRaised, isStruck }))
}

function symbolOf({ attributes }: XmlElement): string {
  const code = Number.parseInt(attributes.char ?? '', 16) & 0xff
  if (attributes.font !== 'Symbol') return ' '
  return SYMBOL_SIGNS[code] ?? SYMBOL_LETTERS[code - 0x41] ?? (code < 0x41 ? String.fromCharCode(code) : ' ')
}
