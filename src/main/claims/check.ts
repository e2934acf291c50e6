import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf } from '@shared/format/words'
import { isDoubt, sentencesOf, STANDINGS, tallyOf, textOf, VERDICTS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker, Branch, RunContext } from '../agent/context'
import { renderEvidence } from '../agent/evidence-prompt'
import { askForJson, attributes, clip, roomInQuestion, SOURCES_ARE_DATA, tag } from '../agent/prompting'
import type { Spend } from '../agent/spend'
import { queryFiles } from '../documents/tables/query'
import { groupWithin } from '../models/tokens'
import type { Excerpt } from '../text/evidence'
import { closestTo } from '../text/terms'
import { composeSentences } from './draft/compose'
import {
  asWritten,
  citedBy,
  claimsIn,
  mapSentences,
  sentenceAsWritten,
  type Manuscript,
  type PlacedClaim,
} from './draft/manuscript'
import { judgeClaims } from './judge'
import type { Judged } from './verdicts'

interface Checked {
  manuscript: Manuscript
  repaired: number
  /** Why the model left some sentences unjudged. */
  problem: string | null
}

/**
 * Gives every sentence its verdict. One that fails is repaired once; unless the repair passes, it stays as it was,
 * flagged. A sentence that `earlier` has word for word, on the same evidence, is not judged again.
 */
async function checkClaims(
  asker: Asker,
  written: Manuscript,
  premises: string[],
  earlier: Manuscript | null,
): Promise<Checked> {
  const { excerpts } = written
  const carried = earlier ? withEarlierVerdicts(written, earlier) : written
  const first = await judgeClaims(asker, claimsIn(carried.blocks), excerpts)
  const judged = mapSentences(carried.blocks, (sentence) => unlessVouched(withJudgement(sentence, first)))

  const claims = claimsIn(judged)
  // An uncited sentence that nothing has judged may well be reasoning, which is never repaired.
  const failed = claims.filter(
    ({ sentence }) => isDoubt(sentence) && !sentence.isFromPicture && (sentence.judge !== null || sentence.unfound),
  )
  const repairs = await proposeRepairs(asker, failed, excerpts, premises)
  const rewritten = [...repairs].flatMap(([claim, sentences]) =>
    sentences.filter(({ verdict }) => verdict !== null).map((sentence) => ({ ...claim, sentence })),
  )
  const second = await judgeClaims(asker, rewritten, excerpts)

  const accepted = new Map(
    [...repairs]
      .map(([{ sentence }, sentences]) => [sentence, sentences.map((one) => withJudgement(one, second))] as const)
      .filter(([, sentences]) =>
        sentences.every((one) => one.verdict === null || (one.judge !== null && !isDoubt(one))),
      ),
  )
  const blocks = mapSentences(judged, (sentence) => accepted.get(sentence) ?? sentence)
  return { manuscript: { ...written, blocks }, repaired: accepted.size, problem: first.problem }
}

/** That a sentence is reasoning is only the writer's word for it until a judge agrees. */
function unlessVouched(sentence: Sentence): Sentence {
  return sentence.verdict === 'analysis' && sentence.judge === null ? { ...sentence, verdict: 'unchecked' } : sentence
}

function withJudgement(sentence: Sentence, { judgements }: Pick<Judged, 'judgements'>): Sentence {
  return { ...sentence, ...judgements.get(sentence) }
}

function withEarlierVerdicts(written: Manuscript, earlier: Manuscript): Manuscript {
  const keyOf = ({ sentence, place }: PlacedClaim): string =>
    JSON.stringify([place, textOf(sentence), sentence.citations.toSorted((a, b) => a - b)])
  const verdicts = new Map(claimsIn(earlier.blocks).map((claim) => [keyOf(claim), claim.sentence]))
  const judgements: Judged['judgements'] = new Map()
  for (const claim of claimsIn(written.blocks)) {
    const before = verdicts.get(keyOf(claim))
    if (claim.sentence.judge === null && before?.judge === 'model') {
      const { verdict, reason, calculations, calculation, unfound } = before
      judgements.set(claim.sentence, { verdict, reason, judge: 'model', calculations, calculation, unfound })
    }
  }
  return {
    ...written,
    blocks: mapSentences(written.blocks, (sentence) => withJudgement(sentence, { judgements })),
  }
}

interface Checking {
  /** Of the checker's branch. */
  path: string
  premises: string[]
  /** A draft whose verdicts still hold for the sentences that have not changed. */
  earlier: Manuscript | null
  allowance: Spend
}

/** The claim check as a step of a run. */
export async function checkDraft(
  written: Manuscript,
  { path, premises, earlier, allowance }: Checking,
  run: RunContext,
): Promise<{ manuscript: Manuscript; spent: Spend; shortfall: string | false }> {
  const branch = run.branch(path, { agent: 'checker', allowance, isDispensable: true })
  const step = branch.step('check', 'Checking each sentence against its sources')
  const { manuscript, repaired, problem } = await checkClaims(
    branch,
    await withQueriesRun(written, branch, run),
    premises,
    earlier,
  )

  const claims = sentencesOf(manuscript.blocks).filter(({ verdict }) => verdict !== null)
  const counts = tallyOf(claims).map(({ standing, count }) => `${count} ${STANDINGS[standing].label}`)
  step.done(
    `Checked ${countOf(claims.length, 'sentence')}`,
    [...counts, ...(repaired > 0 ? [`${repaired} repaired`] : [])].join(' · '),
  )
  // A figure that a judge could not point at is a doubt, and no failure of the run.
  const unchecked = claims.filter(
    ({ verdict, unfound, isFromPicture }) => verdict === 'unchecked' && !isFromPicture && (!unfound || problem),
  ).length
  const shortfall = `The model left ${countOf(unchecked, 'sentence')} unchecked: ${problem ?? 'it gave no verdict'}.`
  return { manuscript, spent: branch.spent(), shortfall: unchecked > 0 && shortfall }
}

/** Runs each cited query again. One that gives another result, as one that reads the clock may, is no evidence. */
async function withQueriesRun(written: Manuscript, branch: Branch, run: RunContext): Promise<Manuscript> {
  const stale = new Set<Excerpt>()
  for (const excerpt of new Set(sentencesOf(written.blocks).flatMap((one) => citedBy(one, written.excerpts)))) {
    if (!excerpt.query) continue
    const { sql, rows } = excerpt.query
    const isSame = await branch.record('query', sql, z.boolean(), async () => {
      const again = await queryFiles(run.library.parser, run.corpus().queryable(), sql, run.signal)
      return again.ok && isDeepStrictEqual(again.rows.slice(0, rows.length), rows)
    })
    if (!isSame) stale.add(excerpt)
  }
  if (stale.size === 0) return written
  const reason = 'Its query gave another result when it was run again.'
  return {
    ...written,
    excerpts: written.excerpts.map((one) =>
      stale.has(one) && one.query ? { ...one, query: { ...one.query, rows: [] } } : one,
    ),
    blocks: mapSentences(written.blocks, (sentence) =>
      citedBy(sentence, written.excerpts).some((one) => stale.has(one))
        ? {
            ...sentence,
            verdict: 'unsupported',
            reason,
            judge: 'code',
            calculations: undefined,
            calculation: undefined,
          }
        : sentence,
    ),
  }
}

const AROUND_TOKENS = 400
const MOST_REPAIRS = 25
/** The commonest fault is the right fact under the wrong alias, so the likeliest other evidence is shown too. */
const OTHER_EXCERPTS = 2

const QUESTION = {
  name: 'repairs',
  system: `You repair sentences of a report that failed a check against their evidence.

Rewrite each so that it says only what the evidence states: correct the figure, drop what is not there, or cite the \
evidence that does state it. Keep its language, its point and its form, since it goes back in the same place: \
<around> shows its paragraph or table. Give every figure its scale and unit, as the evidence's "unit" says, unless the \
cell's column already does. End it with its evidence, like this [E2], and keep any arithmetic in [= …]. Give null where no evidence supports the point. ${SOURCES_ARE_DATA}

Reply in JSON: {"repairs": [{"id": 1, "text": "… [E2]."}]}`,
  schema: z.object({ repairs: z.array(z.object({ id: z.int(), text: z.string().nullable() })) }),
  wantedOutput: 3_000,
}

/** One attempt at each failed claim. The rewritten sentences have only code's verdicts so far. */
export async function proposeRepairs(
  asker: Asker,
  failed: PlacedClaim[],
  excerpts: Excerpt[],
  premises: string[],
): Promise<Map<PlacedClaim, Sentence[]>> {
  const evidenceFor = new Map(
    failed.map((claim) => {
      const likely = closestTo(textOf(claim.sentence), excerpts, OTHER_EXCERPTS, ({ quote }) => quote)
      return [claim, [...citedBy(claim.sentence, excerpts), ...likely]]
    }),
  )
  const render = (batch: PlacedClaim[]): string => {
    const sentences = batch.map(({ sentence, place }, index) => {
      const fault = sentence.reason ?? (sentence.verdict && VERDICTS[sentence.verdict].meaning)
      return `<sentence${attributes({ id: index + 1, cell: place, fault })}>${asData(sentenceAsWritten(sentence))}</sentence>`
    })
    const evidence = batch.flatMap((claim) => evidenceFor.get(claim) ?? [])
    const settings = [
      ...new Set(
        batch.flatMap(({ around }) =>
          around
            ? clip(
                asWritten([around], () => ''),
                AROUND_TOKENS,
              )
            : [],
        ),
      ),
    ]
    return [
      renderEvidence(evidence, excerpts, { notes: false, surroundings: true }),
      ...settings.map((text) => tag('around', text)),
      ...sentences,
    ].join('\n')
  }

  const repairs = new Map<PlacedClaim, Sentence[]>()
  // Half, since what is rewritten has to be judged again.
  const room = Math.min(roomInQuestion(asker, QUESTION), asker.left().tokens / 2)
  for (const batch of groupWithin(failed, room, MOST_REPAIRS, render)) {
    const answer = await askForJson(asker, QUESTION, render(batch))
    for (const { id, text } of answer.ok ? answer.value.repairs : []) {
      const claim = batch[id - 1]
      const sentences = composeSentences(text ?? '', excerpts, premises, claim?.place ?? null)
      if (claim && sentences.some(({ verdict }) => verdict !== null)) repairs.set(claim, sentences)
    }
  }
  return repairs
}
