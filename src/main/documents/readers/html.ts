import type { HiddenContent } from '../hidden'
import type { Draft, ReaderInput } from '../reader'
import type { ParseFailure } from '../types'
import { decodePage } from './html/decode'
import { mainTextOf } from './html/main-text'
import { metadataOf } from './html/metadata'
import { parsePage } from './html/parse'
import { isTeaser, paywallOf } from './html/paywall'
import { dropUnseen } from './html/unseen'
import { blocksOf } from './html/blocks'
import { doubtAbout, signsOf, wallIn } from './html/walls'

const TEASER =
  'The page has a paywall, so only part of it may have been read. Sign in with a browser, save the page, and add the file.'

export function read({ bytes, isManuscript }: ReaderInput, hidden: HiddenContent): Draft | ParseFailure {
  const page = parsePage(decodePage(bytes))
  const { title, credits } = metadataOf(page)
  const signs = signsOf(page)
  const paywall = paywallOf(page)
  dropUnseen(page, hidden)
  if (isManuscript) {
    for (const menu of page.querySelectorAll('nav, [role="navigation"]')) menu.remove()
    return { ok: true, title, blocks: blocksOf(page.body), credits }
  }
  const isCutShort = isTeaser(page, paywall)
  const blocks = mainTextOf(page, title)
  const warning = isCutShort ? TEASER : doubtAbout(blocks, signs)
  return wallIn(title, blocks, signs) ?? { ok: true, title, blocks, credits, warning }
}
