import { vocabularyOf } from '../../../join-lines'
import type { DraftBlock, PrintedLine } from '../../../reader'
import { withRuledRows } from '../tables/ruled-tables'
import { tabulate } from '../tables/tables'
import { blocksOf, boxOf, rewritten, type HouseStyle } from './blocks'
import { regionsOf } from './columns'
import { framePages, isInMargin, textOf } from './furniture'
import { dominant, fragmentsIn, type Band } from './geometry'
import type { Layer } from './layers'
import { ligatureMenderFor } from './ligatures'
import { withoutLineNumbers } from './line-numbers'
import { isFigure, linesOf, type Line } from './lines'
import { joinPages, type LaidOutPage } from './page-breaks'
import { paragraphsOf, type Paragraph } from './paragraphs'
import { chooseTitle, linesUnder } from './title'

export interface Layout {
  title: string | null
  blocks: DraftBlock[]
  /** The lines of the first page that follow the title. */
  underTitle: PrintedLine[]
}

/** Turns the positioned text of every page into blocks in reading order. */
export function layOut(pages: readonly Layer[][], declaredTitle: string): Layout {
  const upright = withoutLineNumbers(pages.map((layers) => layers.filter(({ isSlanted }) => !isSlanted)))
  const style = houseStyleOf(upright.flat())
  const frames = framePages(
    upright.map(([main]) => main),
    style.size,
  )
  const bodies = upright.map(([main], index) => (main ? paragraphsIn(frames[index]?.body ?? [], main, style) : []))
  for (const [index, body] of bodies.entries()) continueTable(bodies[index - 1] ?? [], body)
  const title = chooseTitle(declaredTitle, bodies[0] ?? [], style)
  const laidOut = frames.map(({ header, footer }, index): LaidOutPage => {
    const [main, ...turned] = upright[index] ?? []

    // Text that runs along the page's edge, or across the page at a slant, is a stamp.
    const isStamp = (layer: Layer): boolean => layer.isSlanted || layer.bands.every((band) => isInMargin(band, layer))
    const stamps = [...turned, ...(pages[index] ?? []).filter(({ isSlanted }) => isSlanted)]
      .filter(isStamp)
      .flatMap((layer) => furnitureOf(layer.bands, layer))
    if (!main) return { paragraphs: [], body: [], blocks: stamps }
    const paragraphs = bodies[index] ?? []
    const body = blocksOf(paragraphs, main, style)
    const sideways = turned.flatMap((layer) =>
      isStamp(layer) ? [] : blocksOf(paragraphsIn(layer.bands, layer, style), layer, style),
    )
    return {
      paragraphs,
      body,
      blocks: [...furnitureOf(header, main), ...body, ...sideways, ...furnitureOf(footer, main), ...stamps],
    }
  })
  joinPages(laidOut, style.vocabulary)
  const blocks = laidOut.flatMap((page, index) => page.blocks.map((block) => ({ ...block, page: index + 1 })))
  const mend = ligatureMenderFor(blocks.map(({ text }) => text))
  return {
    title: title && mend(title),
    blocks: blocks.map((block) => rewritten(block, mend)),
    underTitle: linesUnder(title, bodies[0] ?? []),
  }
}

function houseStyleOf(layers: readonly Layer[]): HouseStyle {
  const fragments = layers.flatMap(({ bands }) => fragmentsIn(bands).sort((a, b) => a.order - b.order))
  // Tables and notes can outweigh the prose, but their text comes in shorter pieces.
  const long = fragments.filter(({ left, right, size }) => right - left > 14 * size)
  const prose = long.length > 10 ? long : fragments
  return {
    size: dominant(prose, ({ size }) => size) ?? 0,
    font: dominant(prose, ({ font }) => font) ?? '',
    vocabulary: vocabularyOf(fragments.map(({ text }) => text)),
  }
}

function paragraphsIn(body: Band[], layer: Layer, style: HouseStyle): Paragraph[] {
  const bands = withRuledRows(body, layer.rules, style.vocabulary)
  // A head or foot that was not known by recurring still belongs to no column.
  const standsApart = (band?: Band, inner?: Band): boolean =>
    !!band && !!inner && isInMargin(band, layer) && Math.abs(band.baseline - inner.baseline) > 2.2 * band.size
  const start = standsApart(bands[0], bands[1]) ? 1 : 0
  const end = bands.length - (standsApart(bands.at(-1), bands.at(-2)) ? 1 : 0)
  const regions = [bands.slice(0, start), bands.slice(start, end), bands.slice(end)].flatMap((part) => regionsOf(part))
  return paragraphsOf(
    tabulate(
      regions.flatMap((region) => linesOf(region, style.vocabulary)),
      layer.rules.across,
      style.vocabulary,
    ),
  )
}

/** A table of words that runs on from the page before opens with a row like any other, unless it repeats its header. */
function continueTable(before: readonly Paragraph[], page: readonly Paragraph[]): void {
  const [last, first, second] = [before.at(-1)?.first, page[0]?.first, page[1]?.first]
  if (!last?.cells || !first?.isHeader || last.cells.length !== first.cells?.length) return
  const isRepeated = before.some((paragraph) => paragraph.first.isHeader && paragraph.first.text === first.text)
  const figuresIn = (line?: Line): number => line?.cells?.filter((cell) => isFigure(cell ?? '')).length ?? 0
  if (!isRepeated && first.font === last.font && figuresIn(first) >= figuresIn(second)) first.isHeader = false
}

function furnitureOf(bands: readonly Band[], layer: Layer): DraftBlock[] {
  return bands.map((band) => ({
    kind: 'furniture',
    text: textOf(band),
    box: layer.isSlanted ? undefined : boxOf([{ ...band, parts: band.fragments }], layer),
  }))
}
