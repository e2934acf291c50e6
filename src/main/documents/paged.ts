/** In points for a PDF, in pixels for an image. */
export interface Size {
  width: number
  height: number
}

/** Four bytes a pixel, red first and opaque, from the top left. */
export interface Bitmap extends Size {
  pixels: Uint8Array
}

/** A file whose pages can be shown. They count from 1. */
export interface Paged {
  pageCount: number
  /** As the page is shown, that is, turned as the file asks. */
  sizeOf(page: number): Size
  render(page: number, width: number): Bitmap
  close(): void
}

/** A hundred megabytes, or an A3 sheet at 360 dots an inch. */
const MOST_PIXELS = 25_000_000
const LONGEST_SIDE = 16_000

/** The size in whole pixels of a page drawn `width` wide, or as wide as memory allows. */
export function fitted(page: Size, width: number): Size {
  const scale = Math.min(
    width / page.width,
    Math.sqrt(MOST_PIXELS / (page.width * page.height)),
    LONGEST_SIDE / Math.max(page.width, page.height),
  )
  return { width: Math.max(1, Math.round(page.width * scale)), height: Math.max(1, Math.round(page.height * scale)) }
}
