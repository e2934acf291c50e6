import type { CheckedPair, ClaimPair } from '@shared/contract/ipc'
import { rowsOf } from '@shared/document/cells'
import type { Asker } from '../agent/context'
import { clip } from '../agent/prompting'
import { assembleDocument } from '../documents/assemble'
import { plainBlocksOf } from '../documents/readers/text'
import { describeTable } from '../documents/structure/passages'
import type { ChatModel } from '../models/chat'
import type { Checker } from '../models/encoders/types'
import { quotedTableOf, type Excerpt } from '../text/evidence'
import { checkAgainstEvidence } from './assess'
import { judgeClaims } from './judge'
import { evidenceFor, judgeLocally, LOCAL_EVIDENCE_TOKENS } from './local-judge'

const LONGEST_PROSE_TOKENS = 1_500
const EVIDENCE_TOKENS = 4_000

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
  const claims = pairs.map(({ claim: text, evidence }, index) => ({
    text,
    cited: excerptsFor(text, evidence, tokens, String(index)),
  }))
  // Outside a run no reply is on record, so without a model there is no prompt worth wording.
  const weighed = await checkAgainstEvidence(asker, claims, model ? judgeClaims : judgeLocally)
  return pairs.map(({ id }, index) => {
    const { verdict, reason = null, judge = null, calculation, unfound } = weighed[index] ?? {}
    return { id, verdict: verdict ?? 'unchecked', reason, judge, calculation, unfound }
  })
}

/** Evidence is read as a text file: each of its tables whole, and as much of its prose as bears on the claim. */
function excerptsFor(claim: string, evidence: string, tokens: number, snapshotId: string): Excerpt[] {
  const document = assembleDocument('text', { ok: true, title: null, blocks: plainBlocksOf(evidence) })
  const tables = document.tables.map((table) => {
    const rows = rowsOf(document, table)
    const range = { start: rows[0]?.start ?? table.end, end: table.end }
    const quoted = quotedTableOf({ start: 0, text: document.text, sentences: rows, table }, range)
    return {
      ...range,
      quote: document.text.slice(range.start, range.end),
      context: describeTable(table),
      table: quoted,
    }
  })
  const outside = document.blocks.filter(
    ({ start }) => !document.tables.some((table) => table.start <= start && start < table.end),
  )
  const prose =
    tables.length === 0 ? evidence : outside.map(({ start, end }) => document.text.slice(start, end)).join('\n')
  const quote = clip(evidenceFor(claim, [prose], tokens), Math.max(LONGEST_PROSE_TOKENS, 2 * tokens))
  const unnamed = {
    snapshotId,
    source: '',
    name: 'evidence',
    title: '',
    topic: '',
    before: '',
    after: '',
    authors: [],
    isSnippet: false,
  }
  const unknown = { page: null, locator: null, citationKey: null, published: null, doi: null }
  return [{ start: 0, end: quote.length, quote, context: null }, ...tables]
    .filter((part) => part.quote !== '')
    .map((part) => ({ ...unnamed, ...unknown, ...part }))
}
