import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import { textOf, VERDICTS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import { renderEvidence } from '../agent/evidence-prompt'
import { askForJson, attributes, roomInQuestion, SOURCES_ARE_DATA } from '../agent/prompting'
import { groupWithin } from '../models/tokens'
import { aliasOf, type Excerpt } from '../text/evidence'
import { citedBy, type PlacedClaim } from './draft/manuscript'
import { checkFigures } from './figures/check'
import { judgeLocally } from './local-judge'
import { figureFindingsOf, type Judged, type Judgement } from './verdicts'

const CLAIMS_A_BATCH = 25
const BATCHES_AT_ONCE = 4
/** Judges lose track of which evidence is whose in a long prompt. */
const LARGEST_BATCH_TOKENS = 6_000

const LABELS = ['supported', 'partly', 'unsupported', 'contradicted', 'analysis'] as const
type Label = (typeof LABELS)[number]

const QUESTION = {
  name: 'verdicts',
  system: `You check whether sentences are supported by the evidence that they cite. Judge each by its own cited evidence \
alone, never by what you know.

- supported: the evidence states all of it, in any words or language. One that cites several may rest on them together. \
Rounding, a change of unit and sound arithmetic on its figures add nothing.
- partly: it states the main point, but the sentence adds a detail, or is stronger or broader than the evidence.
- unsupported: the evidence does not state the main point. So is any fact that cites nothing.
- contradicted: the evidence states the opposite, or that the figure has since been replaced.
- analysis: it asserts no new fact about the world. It reasons from other sentences, advises, introduces, or says what \
the sources leave open. Going beyond the evidence is no fault in these.
In a table, a figure is in the table's "unit" unless its row or column gives another, and (1,234) is negative. Check \
that each figure is from the right row, column and period. Arithmetic under "recomputed" is right, but may give the \
figure by chance: check that its inputs are the ones that the sentence speaks of.
Code could not confirm the figures under "unfound". Where the evidence does bear one out, show how in "working": the \
number as the evidence writes it, or arithmetic over such numbers, like "(5,120 - 4,800) / 4,800". Work it out to the \
sentence's last digit: a figure that is close, but not the result rounded, is contradicted, and needs no working. A percentage is not a \
percentage point. The source's own organisation, and its name for a period, need not be repeated in the quote.

${SOURCES_ARE_DATA}

Reply in JSON, for every sentence: {"verdicts": [{"id": 1, "working": [], "verdict": "supported", "reason": null}]}. For a doubt, \
"reason" tells the reader in one short sentence what the evidence lacks, without ids.`,
  schema: z.object({
    // One odd label must not cost the whole batch.
    verdicts: z.array(
      z.object({
        id: z.int(),
        working: z.array(z.string()).default([]),
        verdict: z.string().meta({ enum: LABELS }),
        reason: z.string().nullable().default(null),
      }),
    ),
  }),
  wantedOutput: 3_000,
}

/** Has the chat model judge, in batches, the claims that code could not settle. Without one, the local model does. */
export async function judgeClaims(asker: Asker, claims: PlacedClaim[], excerpts: Excerpt[]): Promise<Judged> {
  const open = claims.filter(({ sentence }) => sentence.judge === null && !sentence.isFromPicture)
  const room = Math.min(LARGEST_BATCH_TOKENS, roomInQuestion(asker, QUESTION))
  const batches = groupWithin(open, room, CLAIMS_A_BATCH, (batch) => render(batch, excerpts))
  const judged: Judged = { judgements: new Map(), contradicted: new Set(), problem: null }
  const unasked: PlacedClaim[] = []

  // In whole waves, so that what is left to spend never depends on which reply came first.
  for (let first = 0; first < batches.length; first += BATCHES_AT_ONCE) {
    const wave = batches.slice(first, first + BATCHES_AT_ONCE)
    const answers = await Promise.all(wave.map((batch) => askForJson(asker, QUESTION, render(batch, excerpts))))
    for (const [index, answer] of answers.entries()) {
      if (!answer.ok) judged.problem ??= answer.problem
      if (!answer.ok && answer.problem === null) unasked.push(...(wave[index] ?? []))
      for (const { id, verdict, reason, working } of answer.ok ? answer.value.verdicts : []) {
        const claim = wave[index]?.[id - 1]
        const label = LABELS.find((known) => known === verdict.trim().toLowerCase())
        if (!claim || !label) continue
        const { sentence } = claim
        judged.judgements.set(
          sentence,
          withFiguresSettled(claim, judgementOf(sentence, label, reason), working, excerpts),
        )
        if (label === 'contradicted') judged.contradicted.add(sentence)
      }
    }
  }
  const local = await judgeLocally(asker, unasked, excerpts)
  return {
    judgements: new Map([...judged.judgements, ...local.judgements]),
    contradicted: judged.contradicted.union(local.contradicted),
    problem: judged.problem,
  }
}

/** The model proposes a label, but cannot support a sentence that cites nothing. */
function judgementOf(sentence: Sentence, label: Label, reason: string | null): Judgement {
  // Reasoning is never doubted for going beyond its evidence, but the judge may find a fact dressed up as reasoning.
  const isRecomputed = sentence.calculation !== undefined && sentence.citations.length > 0
  if (isRecomputed && label === 'analysis') return { verdict: 'supported', reason: null, judge: 'model' }
  const isReasoning = label === 'analysis' || (sentence.verdict === 'analysis' && label === 'supported')
  if (isReasoning) return { verdict: 'analysis', reason: null, judge: 'model' }
  if (sentence.citations.length === 0) return { verdict: 'uncited', reason: null, judge: 'model' }
  const verdict = label === 'contradicted' ? 'unsupported' : label
  return { verdict, reason: label === 'supported' || !reason ? null : shorten(reason, 240), judge: 'model' }
}

/** A judge passes a doubted figure only by pointing at it or deriving it, which code then checks. */
function withFiguresSettled(
  { sentence, place }: PlacedClaim,
  judgement: Judgement,
  offered: string[],
  excerpts: Excerpt[],
): Judgement {
  const { unfound } = sentence
  if (!unfound || judgement.verdict === null) return judgement
  if (VERDICTS[judgement.verdict].doubtful)
    return { ...judgement, reason: judgement.reason ?? sentence.reason, unfound: undefined }
  const check = checkFigures(textOf(sentence), place, { cited: citedBy(sentence, excerpts), offered })
  const isLeft =
    check.contradiction !== null ||
    sentence.citations.length === 0 ||
    check.doubts.some(({ figure }) => unfound.includes(figure))
  if (isLeft) return { verdict: 'unchecked', reason: sentence.reason, judge: null }
  const findings = figureFindingsOf({ ...check, doubts: [] }, textOf(sentence), place)
  return {
    ...judgement,
    ...findings,
    verdict: findings.calculation ? 'supported' : judgement.verdict,
    unfound: undefined,
  }
}

function render(batch: PlacedClaim[], excerpts: Excerpt[]): string {
  const cited = batch.flatMap(({ sentence }) => citedBy(sentence, excerpts))
  const sentences = batch.map(({ sentence, place, lead }, index) => {
    const about = attributes({
      id: index + 1,
      cites: sentence.citations.map((alias) => aliasOf(alias - 1)).join(' ') || null,
      cell: place,
      follows: lead && lead !== batch[index - 1]?.sentence ? shorten(textOf(lead), 200) : null,
      recomputed: sentence.calculations?.join('; ') ?? null,
      unfound: sentence.unfound ? sentence.reason : null,
      'meant-as': sentence.verdict === 'analysis' ? 'analysis' : null,
    })
    return `<sentence${about}>${asData(textOf(sentence))}</sentence>`
  })
  return [renderEvidence(cited, excerpts, { notes: false, surroundings: true }), ...sentences].join('\n')
}
