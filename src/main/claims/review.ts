import type { PhrasingContent } from 'mdast'
import type { Review } from '@shared/contract/reading'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { sentencesOf } from '@shared/report/reading'
import type { Block, Draft, Sentence, Span } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import { excerptsCitedIn } from '../agent/evidence-prompt'
import type { Corpus } from '../library/corpus'
import { ModelUnavailableError } from '../models/chat'
import type { Marker } from '../text/markdown-inline'
import { claimsIn, mapSentences, type Manuscript } from './draft/manuscript'
import { flatten, sentencesIn } from './draft/prose'
import { finishLike } from './finish'
import { judgeClaims } from './judge'
import { givenBy, type Judged } from './verdicts'

interface Reviewing {
  corpus: Corpus
  asker: Asker
  /** What the user has said, whose figures need no source. */
  premises: string[]
}

/** The draft as the user's review of one sentence leaves it. Their own words are judged, and never repaired. */
export async function applyReview(draft: Draft, index: number, review: Review, reviewing: Reviewing): Promise<Draft> {
  const { corpus, asker, premises } = reviewing
  const target = sentencesOf(draft.blocks)[index]
  if (!target) throw new UserError('That sentence is no longer in the report.')
  if (
    review.kind === 'rewrite' &&
    draft.blocks.some((block) => block.type === 'quote' && block.sentences.includes(target))
  )
    throw new UserError('These are the source’s own words, so they cannot be rewritten. You can remove them.')

  const before: Manuscript = { ...draft, excerpts: excerptsCitedIn(draft, corpus) }
  const written = review.kind === 'rewrite' ? rewrite(target, review.text, before, premises) : []
  const replacement: Sentence[] = review.kind === 'accept' ? [{ ...target, review: 'accepted' }] : written
  const blocks = withoutEmpty(mapSentences(draft.blocks, (sentence) => (sentence === target ? replacement : sentence)))

  const rewritten = claimsIn(blocks).filter(({ sentence }) => written.includes(sentence))
  const judgements = await judgeClaims(asker, rewritten, before.excerpts).then(
    (judged) => judged.judgements,
    (error: unknown): Judged['judgements'] => {
      // The user's words are not lost for want of a model: they stay unchecked.
      if (error instanceof ModelUnavailableError) return new Map()
      throw error
    },
  )
  const judged = mapSentences(blocks, (sentence) => ({ ...sentence, ...judgements.get(sentence) }))
  return finishLike(draft, { ...before, blocks: judged }, corpus)
}

function rewrite(target: Sentence, text: string, { blocks, excerpts }: Manuscript, premises: string[]): Sentence[] {
  // Four digits in brackets are a year, as in the name of a court case.
  const withAliases = text.replace(/\[(\d{1,3}(?:\s*[,–-]\s*\d{1,3})*)\]/g, (_, numbers: string) => {
    const unknown = numbers.match(/\d+/g)?.find((number) => !excerpts[Number(number) - 1])
    if (unknown)
      throw new UserError(`The report has no citation ${unknown}. It has ${countOf(excerpts.length, 'citation')}.`)
    return `[E${numbers}]`
  })
  const calculations = sentencesOf(blocks).flatMap((sentence) => sentence.calculations ?? [])
  const grounds = { excerpts, given: givenBy(premises, excerpts, calculations) }
  const inherited = target.citations.map((number): Marker => ({ at: 0, kind: 'alias', index: number - 1 }))
  const place = claimsIn(blocks).find(({ sentence }) => sentence === target)?.place
  return sentencesIn(flatten(restyled(withAliases, target.spans), grounds), grounds, inherited, place).map(
    (sentence) => ({
      ...sentence,
      review: 'rewritten',
    }),
  )
}

function withoutEmpty(blocks: Block[]): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.type !== 'list') return 'sentences' in block && block.sentences.length === 0 ? [] : [block]
    const items = block.items.filter((item) => item.length > 0)
    return items.length === 0 ? [] : [{ type: 'list', ordered: block.ordered, items }]
  })
}

const WORD = /[\p{L}\p{N}]/u

/** Plain text that replaces `earlier`, with the bold, italics, code and maths of whatever it has kept. */
export function restyled(text: string, earlier: Span[]): PhrasingContent[] {
  const nodes: PhrasingContent[] = []
  let from = 0
  for (const span of earlier) {
    const value = span.text.trim()
    const at = span.style === 'plain' || value === '' ? -1 : placeOf(value, text, from)
    if (at === -1) continue
    nodes.push({ type: 'text', value: text.slice(from, at) }, nodeOf(value, span.style))
    from = at + value.length
  }
  return [...nodes, { type: 'text', value: text.slice(from) }]
}

/** Never inside a longer word: the variable "n" is not in "in". */
function placeOf(value: string, text: string, from: number): number {
  const splits = (at: number): boolean => [at - 1, at].every((unit) => WORD.test(text.charAt(unit)))
  let at = text.indexOf(value, from)
  while (at !== -1 && (splits(at) || splits(at + value.length))) at = text.indexOf(value, at + 1)
  return at
}

function nodeOf(value: string, style: Span['style']): PhrasingContent {
  if (style === 'code') return { type: 'inlineCode', value }
  if (style === 'math') return { type: 'inlineMath', value }
  return style === 'plain' ? { type: 'text', value } : { type: style, children: [{ type: 'text', value }] }
}
