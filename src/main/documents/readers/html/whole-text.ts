import type { HiddenContent } from '../../hidden'
import type { DraftBlock } from '../../reader'
import { blocksOf } from './blocks'
import { parsePage } from './parse'
import { dropUnseen, type LinkedSheets } from './unseen'

/** All that is visible in HTML that has no site around it, such as a chapter or a message. */
export function wholeTextOf(html: string, hidden: HiddenContent, linked?: LinkedSheets): DraftBlock[] {
  const page = parsePage(html, linked !== undefined)
  dropUnseen(page, hidden, linked)
  return blocksOf(page.body)
}
