import { around, common, contains, middleOf, overlaps, pointAt, type Rectangle } from '../../../rectangle'
import { placeOf, withHandles } from '../annotations/places'
import { areaOf, boundsOf, colourOf, type Colour, type Drawing, type Fill, type Matrix } from '../drawing'
import type { Page } from '../pdfium'
import type { Glyph, TextStyle } from '../glyphs'
import { shareOf } from '../layout/geometry'

/** The modes of drawing text that paint nothing. */
const INVISIBLE_MODES = new Set([3, 7])
/** Text boxes, rectangles and stamps. */
const COVERING_ANNOTATIONS = new Set([3, 5, 13])
const WITH_ANNOTATIONS = 0x01
const PAPER: Colour = [255, 255, 255, 255]
/** Out of 255, in any channel: the least difference that the eye makes out. */
const FAINTEST = 10
/** In points. Fills are listed by the strips of the page that they reach into. */
const STRIP = 16
const PIXELS_PER_POINT = 2
const MOST_PIXELS = 4_000_000
const EVERYWHERE: Rectangle = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }

/** How a text object is painted. */
interface Paint {
  order: number
  colour: Colour | null
  isInvisible: boolean
  /** Of a layer that may be switched off. */
  isOptional: boolean
  clip: Rectangle
}

interface Suspect {
  glyph: Glyph
  ink: Rectangle
  paint: Paint
}

/**
 * Finds the glyphs of a page that nobody can see. Their colour and place raise the doubt, which is cheap. Then the page
 * is drawn with and without them, which settles it whatever the shapes, patterns and transparency involved.
 */
export class Visibility {
  private readonly strips: Fill[][] = []
  private readonly sheet: Rectangle
  /** The place of the last fill in the order of drawing, and the colours that text may lie on. */
  private readonly lastFill: number
  private readonly grounds: Colour[]
  private readonly hasCoveringAnnotations: boolean
  private readonly optionalMarks = new Map<number, boolean>()
  private readonly suspects: Suspect[] = []
  /** By the address of its first point, since objects share their clipping paths. */
  private readonly clips = new Map<number, Rectangle>()
  private paint: Paint | undefined

  constructor(
    private readonly page: Page,
    private readonly drawing: Drawing,
  ) {
    this.sheet = { left: 0, top: 0, right: page.width, bottom: page.height }
    const covers = coveringAnnotationsOn(page, drawing.shown)
    this.hasCoveringAnnotations = covers.length > 0
    this.lastFill = (covers[0] ?? drawing.fills.at(-1))?.order ?? 0
    const colours = [PAPER, ...drawing.fills.map(({ colour }) => colour ?? PAPER)]
    this.grounds = [...new Map(colours.map((own) => [(own[0] << 16) | (own[1] << 8) | own[2], own])).values()]
    for (const fill of [...drawing.fills, ...covers]) {
      for (let strip = this.stripAt(fill.area.top); strip <= this.stripAt(fill.area.bottom); strip++)
        (this.strips[strip] ??= []).push(fill)
    }
  }

  /** Whether any of a text object may be unseen. If so, `check` each of its glyphs before asking about another. */
  doubts(style: TextStyle): boolean {
    const { object } = style
    const { page } = this
    const placement = this.drawing.texts.get(object)
    if (!placement) return false
    const colour = colourOf(page, object)
    let clip = this.clipOf(object, placement.outer)
    let isOptional = this.isOptional(object)
    for (const form of placement.forms) {
      clip = common(clip, this.clipOf(form.object, form.outer))
      isOptional ||= this.isOptional(form.object)
    }
    const isInvisible = colour?.[3] === 0 || INVISIBLE_MODES.has(page.pdfium.api.FPDFTextObj_GetTextRenderMode(object))
    style.isPainted = !isInvisible
    this.paint = { order: placement.order, colour, isInvisible, isOptional, clip }
    return isInvisible || this.mayHide(this.paint, boundsOf(page, object, placement.outer))
  }

  check(glyph: Glyph, ink: Rectangle): void {
    const { paint } = this
    if (!overlaps(ink, this.sheet)) glyph.isHidden = true
    else if (paint && this.mayHide(paint, middleOf(ink))) this.suspects.push({ glyph, ink, paint })
  }

  /** `glyphs` are all those of the page. */
  markHidden(glyphs: readonly Glyph[]): void {
    const { api } = this.page.pdfium
    // PDFium has only Latin fonts of its own, and draws nothing for other letters of a font that is not embedded.
    const suspects = this.suspects.filter(
      ({ glyph: { text, style } }) =>
        text < '\u0250' || api.FPDFFont_GetIsEmbedded(api.FPDFTextObj_GetFont(style.object)),
    )
    // Some scanners put the recognised text behind the picture of the page.
    const behind = new Set(this.suspects.filter((suspect) => this.isUnderPicture(suspect)))
    if (this.drawing.imageShare < 0.5 || behind.size < glyphs.length * 0.8) behind.clear()
    for (const { glyph } of behind) glyph.style.isPainted = false
    const tried = suspects.filter((suspect) => !behind.has(suspect))
    if (tried.length === 0) return
    this.compareDrawings(tried, new Set(glyphs.map(({ style }) => style.object)))
    settleWords(glyphs, tried)
  }

  private compareDrawings(suspects: readonly Suspect[], listed: ReadonlySet<number>): void {
    const { api } = this.page.pdfium
    const region = common(this.sheet, around(suspects.map(({ ink }) => ink)))
    const flags = this.hasCoveringAnnotations ? WITH_ANNOTATIONS : 0
    // Of two objects with the same text in one place, PDFium lists only the first, though the second may be what shows.
    const unlisted = [...this.drawing.texts.keys()].filter((object) => !listed.has(object))
    const removed = new Set([...suspects.map(({ glyph }) => glyph.style.object), ...unlisted])
    const shown = draw(this.page, region, flags)
    for (const object of removed) api.FPDFPageObj_SetIsActive(object, 0)
    const without = draw(this.page, region, flags)
    for (const object of removed) api.FPDFPageObj_SetIsActive(object, 1)
    for (const { glyph, ink, paint } of suspects) {
      const pixels = shown.offsetsIn(ink)
      const differs = (at: number, other: number): boolean =>
        [0, 1, 2].some(
          (channel) => Math.abs((shown.bytes[at + channel] ?? 0) - (without.bytes[other + channel] ?? 0)) > FAINTEST,
        )
      // Invisible text stands for whatever is drawn in its place, such as the outlines of its letters.
      glyph.isHidden = pixels.length > 0 && !pixels.some((at) => differs(at, paint.isInvisible ? (pixels[0] ?? 0) : at))
    }
    const unpainted = suspects.flatMap(({ glyph, paint }) => (paint.isInvisible ? glyph : []))
    // Its letters match those shapes only roughly, so one that lies on nothing goes by the rest.
    for (const own of Map.groupBy(unpainted, ({ style }) => style).values()) {
      if (shareOf(own, ({ isHidden = false }) => isHidden) < 0.3) for (const glyph of own) glyph.isHidden = false
    }
  }

  private mayHide({ order, colour, isInvisible, isOptional, clip }: Paint, area: Rectangle): boolean {
    if (isInvisible) return !this.isOnScan(area)
    if (isOptional || !contains(this.sheet, area) || !contains(clip, area)) return true
    if (order > this.lastFill && !this.grounds.some((ground) => isAlike(colour, ground))) return false
    const middle = (area.top + area.bottom) / 2
    let isBlending = isAlike(colour, PAPER)
    // Only the middle of a line counts, since its neighbours' shading touches its edges. Turned text is longer than a strip.
    const line: Rectangle =
      area.bottom - area.top > area.right - area.left
        ? area
        : { left: area.left, top: middle, right: area.right, bottom: middle }
    for (let strip = this.stripAt(line.top); strip <= this.stripAt(line.bottom); strip++) {
      for (const fill of this.strips[strip] ?? []) {
        if (!overlaps(fill.area, line)) continue
        if (fill.order > order) {
          if ((fill.colour?.[3] ?? 255) === 255) return true
        } else if (fill.colour && isAlike(colour, fill.colour)) isBlending = true
        else if (contains(fill.area, line)) isBlending = false
      }
    }
    return isBlending
  }

  /** Whether a picture is the topmost thing there. */
  private isOnScan(area: Rectangle): boolean {
    const fills = this.fillsOver(area).filter(({ colour }) => (colour?.[3] ?? 255) === 255)
    return fills.at(-1)?.colour === null && fills.at(-1)?.order !== Infinity
  }

  private isUnderPicture({ ink, paint }: Suspect): boolean {
    return this.isOnScan(ink) && this.fillsOver(ink).some(({ order }) => order > paint.order)
  }

  private fillsOver(area: Rectangle): Fill[] {
    return this.strips[this.stripAt((area.top + area.bottom) / 2)]?.filter((fill) => overlaps(fill.area, area)) ?? []
  }

  private stripAt(y: number): number {
    return Math.floor(Math.min(Math.max(y, 0), this.page.height) / Math.max(STRIP, this.page.height / 200))
  }

  /** The rectangle outside which nothing of an object is drawn. */
  private clipOf(object: number, outer: Matrix): Rectangle {
    const { api } = this.page.pdfium
    const clip = api.FPDFPageObj_GetClipPath(object)
    let area = EVERYWHERE
    for (let path = api.FPDFClipPath_CountPaths(clip) - 1; path >= 0; path--) {
      const first = api.FPDFClipPath_GetPathSegment(clip, path, 0)
      if (first === 0) continue
      let own = this.clips.get(first)
      if (!own) this.clips.set(first, (own = extentOfPath(this.page, clip, path)))
      area = common(area, areaOf(outer, own.left, own.top, own.right, own.bottom))
    }
    return area
  }

  private isOptional(object: number): boolean {
    const { pdfium } = this.page
    const { api, scratch } = pdfium
    for (let index = api.FPDFPageObj_CountMarks(object) - 1; index >= 0; index--) {
      const mark = api.FPDFPageObj_GetMark(object, index)
      if (!this.optionalMarks.has(mark)) {
        // "OC" in UTF-16, with its terminator.
        api.FPDFPageObjMark_GetName(mark, scratch, 6, scratch + 8)
        const view = pdfium.view()
        this.optionalMarks.set(
          mark,
          view.getUint32(scratch + 8, true) === 6 && view.getUint32(scratch, true) === 0x43004f,
        )
      }
      if (this.optionalMarks.get(mark)) return true
    }
    return false
  }
}

/** Corrects the verdict on single glyphs by the rest of their words. */
function settleWords(glyphs: readonly Glyph[], suspects: readonly Suspect[]): void {
  const doubted = new Set(suspects.map(({ glyph }) => glyph))
  const clipped = new Set(suspects.flatMap(({ glyph, ink, paint }) => (contains(paint.clip, ink) ? [] : glyph)))
  const words: Glyph[][] = []
  for (const [index, glyph] of glyphs.entries()) {
    const [before, after] = [glyphs[index - 1], glyphs[index + 1]]
    const isInWord = glyph.space === 'none' || after?.space === 'none'
    // The tail of a white letter may nick a rule, which does not make it legible.
    if (doubted.has(glyph) && isInWord && before?.isHidden && after?.isHidden) glyph.isHidden = true
    const follows = before && Math.hypot(glyph.x - before.x, glyph.y - before.y) < before.width + glyph.style.size / 4
    if (glyph.space !== 'none' || !follows) words.push([])
    words.at(-1)?.push(glyph)
  }
  // A narrow cell cuts off a figure's last digits, but the rest alone would be another figure.
  for (const word of words.filter((own) => own.some(({ isHidden }) => !isHidden))) {
    for (const glyph of word) if (clipped.has(glyph)) glyph.isHidden = false
  }
}

function coveringAnnotationsOn(page: Page, shown: Matrix): Fill[] {
  return withHandles(page, (handles) =>
    handles
      .filter((handle) => COVERING_ANNOTATIONS.has(page.pdfium.api.FPDFAnnot_GetSubtype(handle)))
      .flatMap((handle) => placeOf(page, shown, handle) ?? [])
      .map((area) => ({ order: Infinity, area, colour: null })),
  )
}

/** In the file's own space. */
function extentOfPath({ pdfium }: Page, clip: number, path: number): Rectangle {
  const { api, scratch } = pdfium
  const points = Array.from({ length: api.FPDFClipPath_CountPathSegments(clip, path) }, (_, index) => {
    api.FPDFPathSegment_GetPoint(api.FPDFClipPath_GetPathSegment(clip, path, index), scratch, scratch + 4)
    return pointAt(pdfium.view().getFloat32(scratch, true), pdfium.view().getFloat32(scratch + 4, true))
  })
  return around(points)
}

interface Picture {
  bytes: Uint8Array
  /** Where the pixels of a glyph are among the bytes, less those at its sides, which its neighbours may touch. */
  offsetsIn(ink: Rectangle): number[]
}

function draw({ pdfium, handle, width, height }: Page, region: Rectangle, flags: number): Picture {
  const { api } = pdfium
  const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(MOST_PIXELS / (width * height)))
  const [across, down] = [Math.ceil(width * scale), Math.ceil(height * scale)]
  const pixelsOf = (area: Rectangle): [number, number, number, number] => [
    Math.floor((area.left * across) / width),
    Math.floor((area.top * down) / height),
    Math.ceil((area.right * across) / width),
    Math.ceil((area.bottom * down) / height),
  ]
  const [left, top, right, bottom] = pixelsOf(region)
  const [columns, rows] = [Math.max(1, right - left), Math.max(1, bottom - top)]
  const bitmap = api.FPDFBitmap_Create(columns, rows, 0)
  if (bitmap === 0) throw new Error('out of memory')
  api.FPDFBitmap_FillRect(bitmap, 0, 0, columns, rows, 0xffffffff)
  api.FPDF_RenderPageBitmap(bitmap, handle, -left, -top, across, down, 0, flags)
  const bytes = pdfium.bytesAt(api.FPDFBitmap_GetBuffer(bitmap), columns * rows * 4).slice()
  api.FPDFBitmap_Destroy(bitmap)
  return {
    bytes,
    offsetsIn(ink) {
      const inset = (ink.right - ink.left) / 5
      const [x0, y0, x1, y1] = pixelsOf(common(region, { ...ink, left: ink.left + inset, right: ink.right - inset }))
      const offsets: number[] = []
      for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) offsets.push(((y - top) * columns + x - left) * 4)
      return offsets
    },
  }
}

/** Whether text of one colour would hardly show on another. */
function isAlike(text: Colour | null, ground: Colour): boolean {
  if (!text) return false
  const contrast = Math.max(Math.abs(text[0] - ground[0]), Math.abs(text[1] - ground[1]), Math.abs(text[2] - ground[2]))
  return (contrast * text[3]) / 255 <= FAINTEST
}
