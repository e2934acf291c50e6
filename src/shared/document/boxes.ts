import type { Box } from './snapshot'

/** A box of a page that has been given some quarter turns, clockwise. */
export function turnBox([left, top, width, height]: Box, turns: number): Box {
  return turns > 0 ? turnBox([1 - top - height, left, height, width], turns - 1) : [left, top, width, height]
}

/** Finer than the eye can tell, and short to store. */
export function roundBox([left, top, width, height]: Box): Box {
  const round = (share: number): number => Math.round(share * 1e4) / 1e4
  return [round(left), round(top), round(width), round(height)]
}
