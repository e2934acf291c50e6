import type { DraftBlock } from '../../reader'
import { blocksOf } from './blocks'
import { parsePage } from './parse'
import { dropUnseen } from './unseen'

/** All that is visible in HTML that has no site around it, such as a chapter or a message. */
export function wholeTextOf(html: string): DraftBlock[] {
  const page = parsePage(html)
  dropUnseen(page)
  return blocksOf(page.body)
}
