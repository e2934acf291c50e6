import type { DraftBlock } from '../../reader'
import { blocksOf } from './blocks'
import { parsePage } from './parse'
import { dropUnseen } from './unseen'

/** All that is visible in HTML that has no site around it, such as a chapter or a message. */
export function wholeTextOf(bytes: Uint8Array): DraftBlock[] {
  const page = parsePage(bytes)
  dropUnseen(page)
  return blocksOf(page.body)
}
