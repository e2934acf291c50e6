import { around, pointAt, type Rectangle } from '../../../rectangle'
import { returnedArea, transform, type Matrix } from '../drawing'
import type { Page } from '../pdfium'

/** The flags Hidden and NoView. */
const UNSEEN = 0x02 | 0x20

/** Lends `use` the handles of a page's annotations, in order. */
export function withHandles<Result>({ pdfium: { api }, handle }: Page, use: (handles: number[]) => Result): Result {
  const length = api.FPDFPage_GetAnnotCount(handle)
  const handles = Array.from({ length }, (_, index) => api.FPDFPage_GetAnnot(handle, index))
  const result = use(handles)
  for (const annotation of handles) api.FPDFPage_CloseAnnot(annotation)
  return result
}

export function isShown({ pdfium }: Page, annotation: number): boolean {
  return annotation !== 0 && !(pdfium.api.FPDFAnnot_GetFlags(annotation) & UNSEEN)
}

export function placeOf(page: Page, shown: Matrix, annotation: number): Rectangle | undefined {
  const { api, scratch } = page.pdfium
  return api.FPDFAnnot_GetRect(annotation, scratch) ? returnedArea(page, shown) : undefined
}

/** The lines of text that it marks or, if it names none, its whole place. */
export function linesOf(page: Page, shown: Matrix, annotation: number): Rectangle[] {
  const { pdfium } = page
  const { api, scratch } = pdfium
  const at = (field: number): number => pdfium.view().getFloat32(scratch + field * 4, true)
  const cornerAt = (field: number): Rectangle => pointAt(...transform(shown, at(field), at(field + 1)))
  const lines = Array.from({ length: api.FPDFAnnot_CountAttachmentPoints(annotation) }).flatMap((_, index) =>
    api.FPDFAnnot_GetAttachmentPoints(annotation, index, scratch) ? around([0, 2, 4, 6].map(cornerAt)) : [],
  )
  return lines.length > 0 ? lines : [placeOf(page, shown, annotation) ?? []].flat()
}
