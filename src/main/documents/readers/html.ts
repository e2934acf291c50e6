import type { Draft, ReaderInput } from '../reader'
import type { ParseFailure } from '../types'
import { decodePage } from './html/decode'
import { mainTextOf } from './html/main-text'
import { metadataOf } from './html/metadata'
import { parsePage } from './html/parse'
import { dropUnseen } from './html/unseen'
import { signsOf, wallIn } from './html/walls'

export function read({ bytes }: ReaderInput): Draft | ParseFailure {
  const page = parsePage(decodePage(bytes))
  const { title, credits } = metadataOf(page)
  const signs = signsOf(page)
  dropUnseen(page)
  const blocks = mainTextOf(page, title)
  return wallIn(title, blocks, signs) ?? { ok: true, title, blocks, credits }
}
