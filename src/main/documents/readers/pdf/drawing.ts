import type { Page } from './file'

const OBJECT = { text: 1, path: 2, image: 3, form: 5 }
const DEEPEST_FORM = 16

/** What a page draws. */
export interface Drawing {
  /** Each text object's place in the order of drawing, which PDFium's list of characters does not keep. */
  order: Map<number, number>
  objects: number
  paths: number
  /** The area of its images, as a share of the page's. */
  imageShare: number
}

export function drawingOf({ pdfium, handle, width, height }: Page): Drawing {
  const { api, scratch } = pdfium
  const drawing: Drawing = { order: new Map(), objects: 0, paths: 0, imageShare: 0 }

  /** How much the object's matrix enlarges an area. An image is a unit square before it. */
  function scaleOf(object: number): number {
    api.FPDFPageObj_GetMatrix(object, scratch)
    const at = (index: number): number => pdfium.view().getFloat32(scratch + index * 4, true)
    return Math.abs(at(0) * at(3) - at(1) * at(2))
  }

  function visit(object: number, scale: number, depth: number): void {
    drawing.objects++
    const type = api.FPDFPageObj_GetType(object)
    if (type === OBJECT.text) drawing.order.set(object, drawing.order.size)
    else if (type === OBJECT.path) drawing.paths++
    else if (type === OBJECT.image) drawing.imageShare += (scale * scaleOf(object)) / (width * height)
    else if (type === OBJECT.form && depth < DEEPEST_FORM) {
      const inner = scale * scaleOf(object)
      const count = api.FPDFFormObj_CountObjects(object)
      for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(object, index), inner, depth + 1)
    }
  }

  const count = api.FPDFPage_CountObjects(handle)
  for (let index = 0; index < count; index++) visit(api.FPDFPage_GetObject(handle, index), 1, 0)
  return drawing
}
