import type { CheckedPair, ClaimPair } from '@shared/claim-pairs'
import type { Sentence } from '@shared/report'
import type { Excerpt } from '../../evidence/evidence'
import { notice } from '../../evidence/quotes-draft'
import { splitSentences } from '../../evidence/sentences'
import { givenBy, judgeByCode } from '../../evidence/verdicts'
import { closestTo } from '../../library/terms'
import type { ChatModel } from '../../models/chat'
import { estimateTokens, takeWithin } from '../../models/tokens'
import type { Asker } from '../context'
import { clip } from '../prompting'
import { type Judged, judgeClaims } from './judge'

const EVIDENCE_TOKENS = 1_500

/** The claim check by itself, outside any run. Without a model, what code cannot settle stays `unchecked`. */
export async function checkPairs(
  pairs: ClaimPair[],
  model: ChatModel | null,
  signal: AbortSignal,
): Promise<CheckedPair[]> {
  const sentences = pairs.map(({ claim, evidence }, index): Sentence => {
    const judgement =
      evidence.trim() === ''
        ? ({ verdict: 'uncited', reason: null, judge: 'code' } as const)
        : judgeByCode({ text: claim, cited: [excerptOf(evidence, index)], markers: [] }, givenBy([], []))
    return { ...notice(claim), citations: [index + 1], ...judgement }
  })
  const judged = model && (await judgeWith(model, pairs, sentences, signal))
  return pairs.map(({ id }, index) => {
    const sentence = sentences[index] ?? notice('')
    const { verdict, reason, judge } = judged?.get(sentence) ?? sentence
    return { id, verdict: verdict ?? 'unchecked', reason, judge }
  })
}

async function judgeWith(
  model: ChatModel,
  pairs: ClaimPair[],
  sentences: Sentence[],
  signal: AbortSignal,
): Promise<Judged['judgements']> {
  const asker: Asker = {
    contextTokens: model.contextTokens,
    left: () => ({ calls: Infinity, tokens: Infinity }),
    ask: (request) => model.complete(request, { signal }),
  }
  const tokens = Math.min(EVIDENCE_TOKENS, model.contextTokens / 4)
  const excerpts = pairs.map(({ claim, evidence }, index) => excerptOf(mostRelevant(evidence, claim, tokens), index))
  return (
    await judgeClaims(
      asker,
      sentences.map((sentence) => ({ sentence, place: null, lead: null })),
      excerpts,
    )
  ).judgements
}

/** Of a long text, the sentences closest to the claim, in their own order. */
function mostRelevant(evidence: string, claim: string, tokens: number): string {
  if (estimateTokens(evidence) <= tokens) return evidence
  const sentences = splitSentences(evidence).map(({ start, end }) => clip(evidence.slice(start, end), tokens / 4))
  const chosen = new Set(takeWithin(closestTo(claim, sentences, Infinity, String), tokens, String))
  return [...new Set(sentences)].filter((sentence) => chosen.has(sentence)).join(' ') || clip(evidence, tokens)
}

function excerptOf(quote: string, index: number): Excerpt {
  const unknown = {
    page: null,
    locator: null,
    citationKey: null,
    published: null,
    doi: null,
    context: null,
    authors: [],
    isSnippet: false,
  }
  const unnamed = { source: '', name: 'evidence', title: '', topic: '', before: '', after: '' }
  return { ...unknown, ...unnamed, snapshotId: String(index), start: 0, end: quote.length, quote }
}
