import { Readability } from '@mozilla/readability'
import type { DraftBlock } from '../../reader'
import { blocksOf } from './blocks'

export function mainTextOf(page: Document, title: string | null): DraftBlock[] {
  page.title = title ?? ''
  const article = new Readability(page, {
    serializer: (node) => node as Element,
    disableJSONLD: true,
    keepClasses: true,
  }).parse()
  return article?.content ? blocksOf(article.content) : []
}
