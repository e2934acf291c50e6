import type { Box } from '@shared/document/snapshot'
import type { Size } from './paged'

/** In the units of the page as shown, with y downwards. */
export interface Rectangle {
  left: number
  top: number
  right: number
  bottom: number
}

export function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

export function contains(outer: Rectangle, inner: Rectangle): boolean {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  )
}

export function common(a: Rectangle, b: Rectangle): Rectangle {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  }
}

export function around(rectangles: readonly Rectangle[]): Rectangle {
  return rectangles.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }))
}

export function pointAt(x: number, y: number): Rectangle {
  return { left: x, top: y, right: x, bottom: y }
}

export function middleOf({ left, top, right, bottom }: Rectangle): Rectangle {
  return pointAt((left + right) / 2, (top + bottom) / 2)
}

/** In shares of the page, and cut off at its edges. */
export function boxOn({ width, height }: Size, { left, top, right, bottom }: Rectangle): Box {
  const within = (value: number, whole: number): number => Math.min(1, Math.max(0, value / whole))
  const [x, y] = [within(left, width), within(top, height)]
  return [x, y, within(right, width) - x, within(bottom, height) - y]
}
