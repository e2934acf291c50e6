import { type Annotation, annotationsOn } from './annotations'
import { drawingOf } from './drawing'
import type { Page } from './file'
import { isInMargin } from './furniture'
import { shareOf } from './geometry'
import { glyphsOf, type Glyph } from './glyphs'
import { layersOf, type Layer } from './layers'
import { glyphRunsOf, runOf } from './runs'

/** A smaller picture on an otherwise empty page is a logo or an ornament. */
const SMALLEST_SCAN = 0.04
/** A scan covers the page. A figure under a running head does not, and reading it would hold up a text PDF for seconds. */
const WHOLE_PAGE = 0.75
/** Text turned into outlines is at least a path a line; a frame and a few rules are fewer. */
const FEWEST_OUTLINES = 12

/** A page's text layer, and what to make of it. */
export interface PageText {
  state: 'read' | 'blank' | 'empty-stream' | 'scanned'
  layers: Layer[]
  annotations?: Annotation[]
}

export function pageTextOf(page: Page): PageText {
  const drawing = drawingOf(page)
  if (drawing.objects === 0) return { state: 'empty-stream', layers: [] }
  const glyphs = glyphsOf(page, drawing)
  const annotations = annotationsOn(page, glyphs, drawing.shown)
  if (isGarbage(glyphs)) return { state: 'scanned', layers: [], annotations }
  const layers = layersOf(glyphRunsOf(glyphs).map(runOf), page, drawing.lines)
  if (layers.length === 0) {
    const isScanned = drawing.imageShare > SMALLEST_SCAN || drawing.paths > FEWEST_OUTLINES
    return { state: isScanned ? 'scanned' : 'blank', layers, annotations }
  }
  // Libraries and scanners stamp a line of real text on a scan.
  const isOnlyStamped = layers.every((layer) => layer.isSlanted || layer.bands.every((band) => isInMargin(band, layer)))
  return { state: isOnlyStamped && drawing.imageShare > WHOLE_PAGE ? 'scanned' : 'read', layers, annotations }
}

/** A font with no map to Unicode, or a wrong one, yields control codes, signs or shifted letters. */
function isGarbage(glyphs: readonly Glyph[]): boolean {
  const step = Math.ceil(glyphs.length / 400)
  const sample = glyphs.filter((_, index) => index % step === 0)
  const share = (pattern: RegExp): number => shareOf(sample, ({ text }) => pattern.test(text))
  if (share(/[\p{Cc}\p{Co}\uFFFD]/u) >= 0.4) return true
  // The codes of TeX's bitmap fonts happen to be ASCII.
  if (shareOf(sample, ({ isMapped }) => !isMapped) > 0.5) return share(/[a-z]/) < 0.4 && share(/[\d.,]/) < 0.6
  return sample.length > 100 && share(/[!"#$%&'*+<=>?@\\^`{}~\u00A1-\u00FF]/) > 0.5
}
