import type { Box } from '@shared/document/snapshot'
import type { HiddenContent } from '../../hidden'
import type { Meter } from '../../limits'
import { rowBlock, type DraftBlock, type Run } from '../../reader'
import { wordsOf } from '../../structure/spans'
import { isUnseen } from '../colours'
import { numeral } from '../numerals'
import type { IsUnseen } from '../slides'
import { bulletLabel, textInFonts } from '../symbol-fonts'
import { tableBlocks, type CellBlocks } from '../tabular/table'
import { childAt, childrenOf, countOf, findAll, textOf, type XmlElement } from '../xml/tree'
import { formulaOf } from './formula'
import { isOn, shownChildrenOf } from './markup'
import { displayNumber, withSign } from './number-format'
import type { Part } from './part'
import { colourIn, fillIn, type Theme } from './theme'

/** Where a drawing's text lies. */
interface Setting {
  /** The one that holds it. */
  part?: Part
  /** On a slide: what tells whether its colour hides it. */
  colours?: { theme: Theme; isUnseen: IsUnseen; hidden: HiddenContent }
}

/** The paragraphs of a shape, a cell or a chart's title. */
export function paragraphsIn(parent: XmlElement | undefined, setting: Setting = {}): DraftBlock[] {
  const counts: (number | undefined)[] = []
  return findAll(parent, 'p').flatMap((paragraph): DraftBlock[] => {
    const properties = childAt(paragraph, 'pPr')
    const level = Math.min(Math.abs(Number.parseInt(properties?.attributes.lvl ?? '') || 0), 8)
    const usual = childAt(parent, 'lstStyle', `lvl${level + 1}pPr`, 'defRPr')
    const { text, runs } = wordsOf(shownChildrenOf(paragraph).map((child) => runOf(child, usual, setting)))
    if (text.trim() === '') return []
    const list = childAt(properties, 'buAutoNum')?.attributes
    const number = list && (counts[level] ?? countOf(list.startAt) - 1) + 1
    counts.length = level
    counts.push(number)
    const bullet = childAt(properties, 'buChar')?.attributes.char
    const label = number
      ? `${numeral(number, sampleOf(list.type))}.`
      : bulletLabel(bullet ?? '', childAt(properties, 'buFont')?.attributes.typeface)
    return [{ kind: list || bullet ? 'item' : 'paragraph', runs, text: label ? `${label} ${text}` : text }]
  })
}

/** What a table, a chart, a picture or a SmartArt diagram says. */
export function graphicBlocks(graphic: XmlElement, setting: Setting, count: Meter): DraftBlock[] {
  switch (graphic.name) {
    case 'tbl':
      return tableOf(graphic, setting, count)
    case 'chart':
      return chartOf(childAt(setting.part?.linked(graphic.attributes.id)?.parse(), 'chart'), count)
    case 'relIds':
      return paragraphsIn(setting.part?.linked(graphic.attributes.dm)?.parse())
    case 'blipFill':
      return pictureOf(setting.part?.linked(childAt(graphic, 'blip')?.attributes.embed), childAt(graphic, 'srcRect'))
    case 'imagedata':
      return pictureOf(setting.part?.linked(graphic.attributes.id))
    default:
      return []
  }
}

function pictureOf(file: Part | undefined, crop?: XmlElement): DraftBlock[] {
  // In thousandths of a per cent.
  const cut = (side: string): number => Math.max(0, Number(crop?.attributes[side]) / 100_000 || 0)
  const shown: Box = [cut('l'), cut('t'), 1 - cut('l') - cut('r'), 1 - cut('t') - cut('b')]
  return file ? [{ kind: 'paragraph', text: '', picture: { load: () => file.read(), shown } }] : []
}

/** `usual` holds the properties that its shape gives its runs. */
function runOf(element: XmlElement, usual: XmlElement | undefined, { part, colours }: Setting): Run {
  if (element.name === 'br') return { text: '\n' }
  if (element.name === 'm') return { text: formulaOf(element) }
  const own = childAt(element, 'rPr')
  const setting = (name: string): XmlElement | undefined => childAt(own, name) ?? childAt(usual, name)
  const [font, symbolFont] = ['latin', 'sym'].map((name) => setting(name)?.attributes.typeface)
  const text = textInFonts(textOf(childAt(element, 't')), font, symbolFont)
  const click = childAt(own, 'hlinkClick')?.attributes
  // Each of these draws the letters in more than their own colour.
  const isPlain =
    !click && !setting('highlight') && !childAt(own, 'ln', 'solidFill') && !childrenOf(setting('effectLst'))[0]
  if (
    isPlain &&
    text &&
    colours?.isUnseen(colourIn(childAt(own, 'solidFill'), colours.theme)) &&
    colours.hidden.leavesOutText(text)
  )
    return { text: ' ' }
  const { baseline, strike = 'noStrike' } = { ...usual?.attributes, ...own?.attributes }
  // One with an action jumps to another slide.
  const link = click && !click.action ? part?.targetOf(click.id) : undefined
  return { text, link, isRaised: Number.parseInt(baseline ?? '') > 0, isStruck: strike !== 'noStrike' }
}

function sampleOf(type: string = ''): string | undefined {
  return { alphaLc: 'a', alphaUc: 'A', romanLc: 'i', romanUc: 'I' }[type.slice(0, 7)]
}

function tableOf(table: XmlElement, { part, colours }: Setting, count: Meter): DraftBlock[] {
  const grid: CellBlocks[][] = []
  for (const row of childrenOf(table, 'tr')) {
    const cells = childrenOf(row, 'tc').map((cell, column) => {
      if (isOn(cell.attributes.hMerge)) return null
      if (isOn(cell.attributes.vMerge)) return grid.at(-1)?.[column] ?? []
      // A cell that states no fill has that of the table's style, which is not worked out.
      const fill = (colours && fillIn(childAt(cell, 'tcPr'), colours.theme)) ?? undefined
      return paragraphsIn(cell, {
        part,
        colours: colours && { ...colours, isUnseen: (colour) => isUnseen(colour, fill) },
      })
    })
    grid.push(cells)
  }
  return tableBlocks(grid, count)
}

/** A chart keeps a copy of the figures that it draws: here a small table for each series. */
function chartOf(chart: XmlElement | undefined, count: Meter): DraftBlock[] {
  const titles = findAll(chart, 'title').flatMap((title) => paragraphsIn(title))
  const rows = findAll(chart, 'ser').flatMap((series): DraftBlock[] => {
    const categories = pointsIn(childAt(series, 'cat') ?? childAt(series, 'xVal'))
    const values = [...pointsIn(childAt(series, 'val') ?? childAt(series, 'yVal'))]
    const name = textOf(findAll(childAt(series, 'tx'), 'v')[0])
    const points = values.map(([index, value]): DraftBlock => {
      const row = rowBlock([categories.get(index) ?? '', value])
      count(row.text.length)
      return row
    })
    return [rowBlock(['', name], true), ...points]
  })
  // The axes' titles follow the chart's own.
  const isTitled = paragraphsIn(childAt(chart, 'title')).length > 0
  return [...titles.map((title, index) => ({ ...title, isCaption: isTitled && index === 0 })), ...rows]
}

function pointsIn(data: XmlElement | undefined): Map<string | undefined, string> {
  const pattern = findAll(data, 'formatCode')[0]
  const points = new Map<string | undefined, string>()
  for (const point of findAll(data, 'pt')) {
    const value = textOf(childAt(point, 'v'))
    const displayed = pattern ? displayNumber(value, textOf(pattern)) : value
    // Without a colour, the sign is dropped on purpose, as on the left of a population pyramid.
    const shown = /\[red]/i.test(textOf(pattern)) ? withSign(displayed, Number(value)) : displayed
    // Categories of several levels list the innermost first.
    points.set(point.attributes.idx, `${shown} ${points.get(point.attributes.idx) ?? ''}`.trim())
  }
  return points
}
