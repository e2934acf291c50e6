import { decodeMarkup } from '../../bytes/decode'
import type { HiddenContent } from '../../hidden'
import type { Draft, ReaderInput } from '../../reader'
import type { ParseFailure } from '../../types'
import { hintsOf, interstitialIn, interstitialWarning } from './interstitials'
import { mainTextOf, savedTextOf } from './main-text'
import { metadataOf } from './metadata'
import { parsePage } from './parse'
import { isTeaser, paywallOf } from './paywall'
import { dropUnseen } from './unseen'

const TEASER =
  'The page has a paywall, so only part of it may have been read. Sign in with a browser, save the page, and add the file.'
const WALL = 'The page may have been saved before it showed its content. If so, save it again.'

export function read({ bytes, isFetched }: ReaderInput, hidden: HiddenContent): Draft | ParseFailure {
  const page = parsePage(decodeMarkup(bytes))
  const { title, credits } = metadataOf(page)
  const hints = hintsOf(page)
  const paywall = paywallOf(page)
  dropUnseen(page, hidden)
  const isCutShort = isTeaser(page, paywall)
  const blocks = isFetched ? mainTextOf(page, title) : savedTextOf(page)
  const content = blocks.filter(({ kind }) => kind !== 'furniture')
  const wall = interstitialIn(title, content, hints)
  // The user's own file is refused only if there is nothing to read.
  if (wall && (isFetched || content.length === 0)) return wall
  const doubt = wall ? WALL : interstitialWarning(content, hints)
  return { ok: true, title, blocks, credits, warning: isCutShort ? TEASER : doubt }
}
