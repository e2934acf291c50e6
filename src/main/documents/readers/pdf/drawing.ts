import type { Rectangle } from '../../rectangle'
import type { Page } from './pdfium'

const OBJECT = { text: 1, path: 2, image: 3, shading: 4, form: 5 }
const LINE_TO = 0
const DEEPEST_FORM = 16
/** In points. A filled shape that is no thicker is a line. */
const THICKEST_RULE = 3
/** A path of more segments is a picture, not a table's grid. */
const MOST_SEGMENTS = 400
const PROBE = 1000

export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number]
export type Point = [x: number, y: number]

/** Red, green, blue and opacity, each up to 255. */
export type Colour = [red: number, green: number, blue: number, alpha: number]

/** Where an object stands among the rest of its page. */
interface Placement {
  /** Its place in the order of drawing, which PDFium's list of characters does not keep. */
  order: number
  /** From the space of the form that holds it to the page as shown. */
  outer: Matrix
  /** The forms that hold it, from the outermost. */
  forms: readonly { object: number; outer: Matrix }[]
}

/** A filled shape that is thicker than a rule, a picture or a gradient. */
export interface Fill {
  order: number
  area: Rectangle
  /** Null for a picture or a gradient. */
  colour: Colour | null
}

/** What a page draws. */
export interface Drawing {
  /** From the file's space to the page as shown, in points with y downwards. */
  shown: Matrix
  /** By text object. */
  texts: Map<number, Placement>
  fills: Fill[]
  objects: number
  paths: number
  /** The ends of its straight lines, on the page as shown. */
  lines: [Point, Point][]
  /** The area of its images, as a share of the page's. */
  imageShare: number
  /** Its image objects, and their edges on the page as shown. */
  images: (Rectangle & { object: number })[]
}

export function drawingOf(page: Page): Drawing {
  const { pdfium, handle, width, height } = page
  const { api, scratch } = pdfium
  const shown = shownMatrixOf(page)
  const drawing: Drawing = {
    shown,
    texts: new Map(),
    fills: [],
    objects: 0,
    paths: 0,
    lines: [],
    imageShare: 0,
    images: [],
  }
  const float = (index: number): number => pdfium.view().getFloat32(scratch + index * 4, true)

  function matrixOf(object: number, outer: Matrix): Matrix {
    api.FPDFPageObj_GetMatrix(object, scratch)
    const [a, b, c, d] = outer
    return [
      ...transform([a, b, c, d, 0, 0], float(0), float(1)),
      ...transform([a, b, c, d, 0, 0], float(2), float(3)),
      ...transform(outer, float(4), float(5)),
    ]
  }

  function addPath(path: number, outer: Matrix): void {
    const area = boundsOf(page, path, outer)
    const { left: x0, top: y0, right: x1, bottom: y1 } = area
    const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2]
    const [isFlat, isNarrow] = [y1 - y0 <= THICKEST_RULE, x1 - x0 <= THICKEST_RULE]
    if (isFlat !== isNarrow)
      drawing.lines.push(
        isFlat
          ? [
              [x0, y],
              [x1, y],
            ]
          : [
              [x, y0],
              [x, y1],
            ],
      )
    if (isFlat || isNarrow) return
    const count = api.FPDFPath_CountSegments(path)
    api.FPDFPath_GetDrawMode(path, scratch, scratch + 4)
    const isStroked = pdfium.view().getInt32(scratch + 4, true) !== 0
    const isFilled = pdfium.view().getInt32(scratch, true) !== 0
    if (isFilled) drawing.fills.push({ order: drawing.objects, area, colour: colourOf(page, path) })
    // One filled rectangle is a cell's shading. Several in a path are the thin bars of a grid.
    if (count > MOST_SEGMENTS || (!isStroked && count < 8)) return
    const matrix = matrixOf(path, outer)
    let from: Point | undefined
    for (let index = 0; index < count; index++) {
      const segment = api.FPDFPath_GetPathSegment(path, index)
      api.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4)
      const to = transform(matrix, float(0), float(1))
      if (from && api.FPDFPathSegment_GetType(segment) === LINE_TO) drawing.lines.push([from, to])
      from = to
    }
  }

  function visit(object: number, outer: Matrix, forms: Placement['forms']): void {
    drawing.objects++
    const type = api.FPDFPageObj_GetType(object)
    if (type === OBJECT.image || type === OBJECT.shading)
      drawing.fills.push({ order: drawing.objects, area: boundsOf(page, object, outer), colour: null })
    if (type === OBJECT.text) drawing.texts.set(object, { order: drawing.objects, outer, forms })
    else if (type === OBJECT.path) {
      drawing.paths++
      addPath(object, outer)
    } else if (type === OBJECT.image) {
      // An image is a unit square before its matrix.
      const matrix = matrixOf(object, outer)
      const [a, b, c, d] = matrix
      drawing.images.push({ object, ...areaOf(matrix, 0, 0, 1, 1) })
      drawing.imageShare += Math.abs(a * d - b * c) / (width * height)
    } else if (type === OBJECT.form && forms.length < DEEPEST_FORM) {
      const within = [...forms, { object, outer }]
      const inner = matrixOf(object, outer)
      const count = api.FPDFFormObj_CountObjects(object)
      for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(object, index), inner, within)
    }
  }

  const count = api.FPDFPage_CountObjects(handle)
  for (let index = 0; index < count; index++) visit(api.FPDFPage_GetObject(handle, index), shown, [])
  return drawing
}

export function transform([a, b, c, d, e, f]: Matrix, x: number, y: number): Point {
  return [a * x + c * y + e, b * x + d * y + f]
}

/** The area between two opposite corners, once they are transformed. */
export function areaOf(m: Matrix, x0: number, y0: number, x1: number, y1: number): Rectangle {
  const x = (m[0] * (x0 + x1) + m[2] * (y0 + y1)) / 2 + m[4]
  const y = (m[1] * (x0 + x1) + m[3] * (y0 + y1)) / 2 + m[5]
  const across = (Math.abs(m[0] * (x1 - x0)) + Math.abs(m[2] * (y1 - y0))) / 2
  const down = (Math.abs(m[1] * (x1 - x0)) + Math.abs(m[3] * (y1 - y0))) / 2
  return { left: x - across, top: y - down, right: x + across, bottom: y + down }
}

/** The rectangle that the last call left in the scratch memory, as four floats. */
export function returnedArea({ pdfium }: Page, matrix: Matrix): Rectangle {
  const view = pdfium.view()
  const at = pdfium.scratch
  return areaOf(
    matrix,
    view.getFloat32(at, true),
    view.getFloat32(at + 4, true),
    view.getFloat32(at + 8, true),
    view.getFloat32(at + 12, true),
  )
}

export function boundsOf(page: Page, object: number, outer: Matrix): Rectangle {
  const { api, scratch } = page.pdfium
  api.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12)
  return returnedArea(page, outer)
}

/** What an object is filled with, or null where PDFium cannot say. */
export function colourOf({ pdfium }: Page, object: number): Colour | null {
  const { api, scratch } = pdfium
  if (!api.FPDFPageObj_GetFillColor(object, scratch, scratch + 4, scratch + 8, scratch + 12)) return null
  const view = pdfium.view()
  return [view.getUint8(scratch), view.getUint8(scratch + 4), view.getUint8(scratch + 8), view.getUint8(scratch + 12)]
}

/** With the page's crop and turn. PDFium tells it only by example, in whole numbers. */
export function shownMatrixOf({ pdfium, handle, width, height }: Page): Matrix {
  const { api, scratch } = pdfium
  const show = (x: number, y: number): [number, number] => {
    api.FPDF_PageToDevice(handle, 0, 0, width * PROBE, height * PROBE, 0, x, y, scratch, scratch + 4)
    return [pdfium.view().getInt32(scratch, true) / PROBE, pdfium.view().getInt32(scratch + 4, true) / PROBE]
  }
  const [[e, f], [rightX, rightY], [upX, upY]] = [show(0, 0), show(1, 0), show(0, 1)]
  return [Math.round(rightX - e), Math.round(rightY - f), Math.round(upX - e), Math.round(upY - f), e, f]
}
