import type { Sentence } from '@shared/report'
import { aliasOf, type Excerpt } from './evidence'
import type { Marker } from './inline'
import { splitSentences } from './sentences'

export type Judgement = Pick<Sentence, 'verdict' | 'reason'>

/** Shorter runs in quotation marks are terms and scare quotes more often than quotations. */
const QUOTATION = /[“"«„]((?:[^\s“”"«»„]+\s+){3,}[^“”"«»„]+)[”"»“]/g

/** What code alone can tell of a sentence. `invented` holds its markers that point at nothing. */
export function judgeByCode(text: string, cited: Excerpt[], invented: Marker[]): Judgement {
  const [marker] = invented
  if (marker) return { verdict: 'unsupported', reason: describeInvention(marker) }
  if (cited.length === 0) return { verdict: 'uncited', reason: null }
  if (cited.some(({ quote }) => isWholeSentenceOf(quote, text))) return { verdict: 'quoted', reason: null }

  const sources = cited.map(({ title, context, before, quote, after }) =>
    bare(`${title} ${context} ${before} ${quote} ${after}`),
  )
  const misquote = [...text.matchAll(QUOTATION)]
    .flatMap((match) => (match[1] ?? '').split(/…|\.{3}|\[[^\]]*\]/))
    .find((words) => !sources.some((source) => source.includes(bare(words))))
  if (misquote === undefined) return { verdict: 'unchecked', reason: null }
  return { verdict: 'unsupported', reason: 'The words in quotation marks are not in the cited passage.' }
}

function describeInvention(marker: Marker): string {
  if (marker.kind === 'link') return 'The writer gave a link that is in none of the sources. It was removed.'
  const pointer = marker.kind === 'alias' ? `[${aliasOf(marker.index)}]` : marker.text
  return `The writer cited ${pointer}, which is not among the evidence. That citation was removed.`
}

/** Part of a sentence will not do: it could leave out the "not". Nor may punctuation differ: 1.5 is not 15. */
function isWholeSentenceOf(quote: string, text: string): boolean {
  const wording = (sentence: string): string => sentence.replace(/\s+/g, ' ').replace(/^[“"]|[.”"\s]+$/g, '')
  return splitSentences(quote).some(({ start, end }) => wording(quote.slice(start, end)) === wording(text))
}

function bare(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '')
}
