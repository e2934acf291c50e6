import type { CheckedPair, ClaimPair } from '@shared/contract/ipc'
import type { Asker } from '../agent/context'
import { clip } from '../agent/prompting'
import type { ChatModel } from '../models/chat'
import type { Checker } from '../models/encoders/types'
import type { Excerpt } from '../text/evidence'
import { checkAgainstEvidence } from './assess'
import { evidenceFor, judgeClaims, judgeLocally, LOCAL_EVIDENCE_TOKENS } from './judge'

const EVIDENCE_TOKENS = 1_500

/** The claim check by itself, outside any run. */
export async function checkPairs(
  pairs: ClaimPair[],
  { model, checker }: { model: ChatModel | null; checker: Checker },
  signal: AbortSignal,
): Promise<CheckedPair[]> {
  const asker: Asker = {
    contextTokens: model?.contextTokens ?? Infinity,
    left: () => ({ calls: Infinity, tokens: Infinity }),
    ask: async (request) => model?.complete(request, { signal }) ?? null,
    entail: (inferences) => checker.entail(inferences, signal),
  }
  const tokens = model ? Math.min(EVIDENCE_TOKENS, model.contextTokens / 4) : LOCAL_EVIDENCE_TOKENS
  const claims = pairs.map(({ claim: text, evidence }, index) => {
    const quote = clip(evidenceFor(text, [evidence], tokens), Math.max(EVIDENCE_TOKENS, 2 * tokens))
    return { text, cited: quote === '' ? [] : [excerptOf(quote, index)] }
  })
  // Outside a run no reply is on record, so without a model there is no prompt worth wording.
  const weighed = await checkAgainstEvidence(asker, claims, model ? judgeClaims : judgeLocally)
  return pairs.map(({ id }, index) => {
    const { verdict, reason = null, judge = null } = weighed[index] ?? {}
    return { id, verdict: verdict ?? 'unchecked', reason, judge }
  })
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
