import type { Box } from '@shared/document/snapshot'

export interface Size {
  width: number
  height: number
}

export interface Layout extends Size {
  pageWidth: number
  pages: { top: number; height: number }[]
}

/** A point to keep in the middle of the pane, as shares of a page, so that it outlasts a zoom or a resize. */
export interface Anchor {
  index: number
  x: number
  y: number
}

const GAP = 12
export const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4]

/** A Letter page at about its printed size. */
const READABLE_WIDTH = 850
const QUOTE_SHARE = 0.9

/** Every page is as wide as the next, so that one fold-out does not shrink the rest. */
export function layOut(sizes: Size[], paneWidth: number, zoom: number): Layout {
  const pageWidth = Math.max(1, Math.floor((paneWidth - 2 * GAP) * zoom))
  let top = GAP
  const pages = sizes.map(({ width, height }) => {
    const page = { top, height: Math.round((pageWidth * height) / width) }
    top += page.height + GAP
    return page
  })
  return { pageWidth, pages, width: Math.max(paneWidth, pageWidth + 2 * GAP), height: top }
}

export function indexAt({ pages }: Layout, y: number): number {
  return Math.max(
    0,
    pages.findLastIndex(({ top }) => top <= y),
  )
}

export function anchorAt(layout: Layout, x: number, y: number): Anchor {
  const index = indexAt(layout, y)
  const { top = 0, height = 1 } = layout.pages[index] ?? {}
  return { index, x: 0.5 + (x - layout.width / 2) / layout.pageWidth, y: (y - top) / height }
}

export function pointOf(layout: Layout, { index, x, y }: Anchor): { x: number; y: number } {
  const { top = 0, height = 0 } = layout.pages[index] ?? {}
  return { x: layout.width / 2 + (x - 0.5) * layout.pageWidth, y: top + y * height }
}

/** The middle of the lines where they all fit in the pane, and otherwise the first of them. */
export function anchorOn(lines: Box[], index: number, layout: Layout, pane: Size): Anchor {
  const pageHeight = layout.pages[index]?.height ?? 1
  if (lines.length === 0) return { index, x: 0.5, y: (pane.height / 2 - GAP) / pageHeight }
  const all = unionOf(lines)
  const fits = all[2] * layout.pageWidth <= pane.width && all[3] * pageHeight <= pane.height
  const [left, top, width, height] = fits ? all : unionOf(lines.slice(0, 1))
  const [mostX, mostY] = [(pane.width / 2 - GAP) / layout.pageWidth, (pane.height / 2 - GAP) / pageHeight]
  return { index, x: left + Math.min(width / 2, mostX), y: top + Math.min(height / 2, mostY) }
}

/** Enlarges a narrow column until it can be read. One level line says nothing of its column's width. */
export function zoomFor(lines: Box[], page: Size, pane: Size): number {
  const [, , width, height] = unionOf(lines)
  if (lines.length === 0 || (lines.length === 1 && width > height)) return 1
  const fitted = pane.width - 2 * GAP
  const most = Math.min(
    (QUOTE_SHARE * pane.width) / width,
    ((QUOTE_SHARE * pane.height) / height) * (page.width / page.height),
    READABLE_WIDTH,
  )
  return Math.max(1, Math.floor((20 * most) / fitted) / 20)
}

export function zoomAfter(zoom: number, step: 1 | -1): number {
  return (step === 1 ? ZOOMS.find((one) => one > zoom) : ZOOMS.findLast((one) => one < zoom)) ?? zoom
}

export function turnSize({ width, height }: Size, turns: number): Size {
  return turns % 2 === 0 ? { width, height } : { width: height, height: width }
}

function unionOf(boxes: Box[]): Box {
  const [left, top] = [Math.min(...boxes.map((box) => box[0])), Math.min(...boxes.map((box) => box[1]))]
  const right = Math.max(...boxes.map((box) => box[0] + box[2]))
  const bottom = Math.max(...boxes.map((box) => box[1] + box[3]))
  return [left, top, right - left, bottom - top]
}
