import type { Page } from '../../readers/pdf/file'

const CONTEXT_CHARACTERS = 60

export interface PdfLink {
  target: string
  /** The words that it covers, which are none where it is on a picture. */
  label: string
  before: string
}

/** The link annotations that lead out of the file, in the order of the page's text. */
export function linksOn(page: Page): PdfLink[] {
  const areas = areasOn(page)
  if (areas.length === 0) return []
  const characters = charactersOn(page)
  const textOf = (start: number, end: number): string =>
    characters
      .slice(Math.max(0, start), end)
      .map(({ text }) => text)
      .join('')
  return areas
    .flatMap(({ target, left, top, right, bottom }) => {
      const isLevel = ({ y }: { y: number }): boolean => y >= Math.min(top, bottom) && y <= Math.max(top, bottom)
      const end = 1 + characters.findLastIndex((one) => isLevel(one) && one.x <= right)
      const first = characters.findIndex((one) => isLevel(one) && one.x >= left && one.x <= right)
      const after = characters.findIndex((one, at) => at > first && !(isLevel(one) && one.x >= left && one.x <= right))
      if (first < 0) return end === 0 ? [] : { target, start: end, end }
      return { target, start: first, end: after < 0 ? characters.length : after }
    })
    .toSorted((a, b) => a.start - b.start)
    .map(({ target, start, end }) => ({
      target,
      label: textOf(start, end),
      before: textOf(start - CONTEXT_CHARACTERS, start),
    }))
}

function areasOn({
  pdfium,
  handle,
  document,
}: Page): (Record<'left' | 'top' | 'right' | 'bottom', number> & { target: string })[] {
  const { api, scratch } = pdfium
  const cursor = pdfium.struct(0, 0)
  const areas = []
  while (api.FPDFLink_Enumerate(handle, cursor, cursor + 4)) {
    const link = pdfium.view().getUint32(cursor + 4, true)
    const action = api.FPDFLink_GetAction(link)
    const target = pdfium.textFrom('utf8', (buffer, size) => api.FPDFAction_GetURIPath(document, action, buffer, size))
    if (target === '' || !api.FPDFLink_GetAnnotRect(link, scratch)) continue
    const at = (field: number): number => pdfium.view().getFloat32(scratch + field * 4, true)
    areas.push({ target, left: at(0), top: at(1), right: at(2), bottom: at(3) })
  }
  return areas
}

/** Each with its middle, in the file's own space. Spaces are left out. */
function charactersOn({ pdfium, handle }: Page): { text: string; x: number; y: number }[] {
  const { api, scratch } = pdfium
  const page = api.FPDFText_LoadPage(handle)
  const characters = Array.from({ length: api.FPDFText_CountChars(page) }, (_, index) => {
    const text = String.fromCodePoint(Math.min(api.FPDFText_GetUnicode(page, index) >>> 0, 0x10ffff))
    api.FPDFText_GetLooseCharBox(page, index, scratch)
    const at = (field: number): number => pdfium.view().getFloat32(scratch + field * 4, true)
    return { text, x: (at(0) + at(2)) / 2, y: (at(1) + at(3)) / 2 }
  })
  api.FPDFText_ClosePage(page)
  return characters.filter(({ text }) => text.trim() !== '')
}
