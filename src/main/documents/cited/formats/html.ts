import type { HiddenContent } from '../../hidden'
import type { Draft, ReaderInput } from '../../reader'
import { blocksOf } from '../../readers/html/blocks'
import { decodePage } from '../../readers/html/decode'
import { parsePage } from '../../readers/html/parse'
import { dropUnseen } from '../../readers/html/unseen'
import { LINK_START, linkEnd, type MarkedBlock } from '../marks'

export function read({ bytes }: ReaderInput, hidden: HiddenContent): Draft {
  const page = parsePage(decodePage(bytes))
  dropUnseen(page, hidden)
  return { ok: true, title: null, blocks: blocksOfPage(page) }
}

export function blocksOfPage(page: Document): MarkedBlock[] {
  for (const furniture of page.querySelectorAll('nav, [role="navigation"]')) furniture.remove()
  const numbers = [...page.querySelectorAll('a[href]')].filter(
    (link) => /^\d{1,3}$/.test(link.textContent.trim()) && !link.parentElement?.textContent.includes('['),
  )
  for (const link of numbers) link.textContent = `[${link.textContent.trim()}]`
  // The reader of sources drops the numbers of notes.
  for (const raised of page.querySelectorAll('sup')) {
    if (raised.querySelector('a') || raised.closest('a') || raised.textContent.trim().startsWith('['))
      raised.replaceWith(...raised.childNodes)
  }
  for (const link of page.querySelectorAll('a[href]')) {
    link.prepend(LINK_START)
    link.append(linkEnd(link.getAttribute('href') ?? ''))
  }
  for (const item of page.querySelectorAll('ul > li')) (item.querySelector('p') ?? item).prepend('• ')
  return blocksOf(page.body)
}
