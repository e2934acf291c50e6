import { dayOf } from '@shared/format/words'
import type { Change, ComparedPassage } from '@shared/refresh/schema'
import { notice, textOf } from '@shared/report/reading'
import type { Block, Draft, Sentence } from '@shared/report/schema'
import { mapSentences, type Manuscript } from '../../claims/draft/manuscript'
import { citationOf, type Excerpt } from '../../text/evidence'
import type { Written } from './additions'
import type { Anchor } from './anchors'
import type { Assessment } from './assess'

export interface Revision {
  anchors: Anchor[]
  assessments: Assessment[]
  rewritten: Map<Assessment, Written[]>
  /** New findings, in a model's words and in their sources' own. */
  written: Written[]
  quoted: Excerpt[]
  /** Today. */
  date: string
}

/** The new version, and how it differs from the old. */
export function assemble(old: Draft, revision: Revision): { manuscript: Manuscript; changes: Change[] } {
  const excerpts: Excerpt[] = []
  const changes: Change[] = []
  const placed = ({ sentence, cited }: Written, change?: Sentence['change']): Sentence => ({
    ...sentence,
    citations: cited.map((excerpt) => excerpts.push(excerpt)),
    change,
  })
  const recorded = (change: Omit<Change, 'now'>, written: Written[]): Sentence[] => {
    const now = written.map(({ sentence }) => textOf(sentence)).join(' ') || null
    const index = changes.push({ ...change, now }) - 1
    const isReplacement = change.was !== null && change.was !== now
    return written.map((one) => placed(one, { kind: change.kind, index, ...(isReplacement && { isReplacement }) }))
  }

  const assessed = new Map(revision.assessments.map((one) => [one.sentence, one]))
  const revise = (sentence: Sentence): Sentence[] => {
    const one = assessed.get(sentence)
    if (!one)
      return [placed({ sentence, cited: sentence.citations.flatMap((n) => revision.anchors[n - 1]?.now ?? []) })]
    const { kind, reason, causes, against } = one
    const written = revision.rewritten.get(one) ?? carried(one)
    // The version that found a source gone has told of it.
    if (kind === 'holds' || (kind === 'gone' && sentence.change?.kind === 'gone'))
      return written.map((each) => placed(each, { kind, index: null }))
    const before = causes.map((anchor) => passageOf(anchor.old))
    const now = causes.flatMap((anchor) => anchor.now)
    const isSameCopy = causes.every(({ source }) => source.state !== 'changed')
    const after = against ?? (isSameCopy ? [] : now.length > 0 ? now : one.cited)
    return recorded({ kind, reason, was: textOf(sentence), before, after: after.map(passageOf) }, written)
  }
  const kept = old.blocks.flatMap((block): Block[] => {
    const [revised = block] = mapSentences([block], revise)
    if ('sentences' in revised && revised.sentences.length === 0) return []
    if (revised.type !== 'quote') return [revised]
    const first = excerpts[(revised.sentences[0]?.citations[0] ?? 0) - 1]
    return [{ ...revised, context: first ? first.context : revised.context }]
  })

  const added = (one: Written): Sentence[] =>
    recorded({ kind: 'new', reason: null, was: null, before: [], after: one.cited.map(passageOf) }, [one])
  const news: Block[] = [
    ...(revision.written.length > 0
      ? [{ type: 'list' as const, ordered: false, items: revision.written.map(added) }]
      : []),
    ...revision.quoted.map((excerpt) => ({
      type: 'quote' as const,
      context: excerpt.context,
      sentences: added(quoteOf(excerpt)),
    })),
  ]
  return { manuscript: { title: old.title, blocks: withNews(old, kept, news, revision.date), excerpts }, changes }
}

/** A claim that is not written again keeps its words, unless they are its source's. */
function carried({ sentence, cited, isQuote, judgement, kind }: Assessment): Written[] {
  if (isQuote) return cited.map(quoteOf)
  // A doubt that the user accepted was another one.
  const review = judgement && kind !== 'holds' && sentence.review === 'accepted' ? undefined : sentence.review
  const outdated = judgement && { calculations: undefined, calculation: undefined, unfound: undefined }
  return [{ sentence: { ...sentence, ...outdated, ...judgement, review }, cited }]
}

function quoteOf(excerpt: Excerpt): Written {
  return { sentence: { ...notice(excerpt.quote), verdict: 'quoted', judge: 'code' }, cited: [excerpt] }
}

function withNews(old: Draft, kept: Block[], news: Block[], date: string): Block[] {
  if (news.length === 0) return kept
  // A report that cites nothing says only that nothing was found, which is no longer so.
  if (
    old.citations.length === 0 &&
    kept.every((block) => 'sentences' in block && block.sentences.every(({ verdict }) => verdict === null))
  )
    return news
  const text = `Added on ${dayOf(date)}`
  const isHeaded = kept.findLast((block) => block.type === 'heading')?.text === text
  return [...kept, ...(isHeaded ? [] : [{ type: 'heading', level: 2, text } as const]), ...news]
}

function passageOf(excerpt: Excerpt): ComparedPassage {
  const { number: _, ...passage } = citationOf(excerpt, 1)
  return passage
}
