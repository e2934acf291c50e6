import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { sentencesOf, textOf, VERDICTS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../../agent/context'
import { renderEvidence } from '../../agent/evidence-prompt'
import { askForJson, attributes, roomInQuestion, SOURCES_ARE_DATA } from '../../agent/prompting'
import { compose } from '../../claims/draft/compose'
import { citedBy, sentenceAsWritten } from '../../claims/draft/manuscript'
import { closestTo } from '../../library/word-overlap'
import { groupWithin } from '../../models/tokens'
import type { Excerpt } from '../../text/evidence'
import type { PlacedClaim } from './claims'

const MOST_REPAIRS = 25
/** The commonest fault is the right fact under the wrong alias, so the likeliest other evidence is shown too. */
const OTHER_EXCERPTS = 2

const QUESTION = {
  name: 'repairs',
  system: `You repair sentences of a report that failed a check against their evidence.

Rewrite each so that it says only what the evidence states: correct the figure, drop what is not there, or cite the \
evidence that does state it. Keep its language, its point and its form, since it goes back in the same place. End it \
with its evidence, like this [E2]. A figure that you work out needs its arithmetic, like this [= 412 - 268]. Give null \
where no evidence supports the point. ${SOURCES_ARE_DATA}

Reply in JSON: {"repairs": [{"id": 1, "text": "… [E2]."}]}`,
  schema: z.object({ repairs: z.array(z.object({ id: z.int(), text: z.string().nullable() })) }),
  wantedOutput: 3_000,
}

/** One attempt at each failed claim. The rewritten sentences have only code's verdicts so far. */
export async function proposeRepairs(
  asker: Asker,
  failed: PlacedClaim[],
  excerpts: Excerpt[],
  known: string[],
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
    return [renderEvidence(evidence, excerpts, { notes: false, surroundings: true }), ...sentences].join('\n')
  }

  const repairs = new Map<PlacedClaim, Sentence[]>()
  // Half, since what is rewritten has to be judged again.
  const room = Math.min(roomInQuestion(asker, QUESTION), asker.left().tokens / 2)
  for (const batch of groupWithin(failed, room, MOST_REPAIRS, render)) {
    const answer = await askForJson(asker, QUESTION, render(batch))
    for (const { id, text } of answer.ok ? answer.value.repairs : []) {
      const claim = batch[id - 1]
      const sentences = sentencesOf(compose(text ?? '', excerpts, known).blocks)
      if (claim && sentences.some(({ verdict }) => verdict !== null)) repairs.set(claim, sentences)
    }
  }
  return repairs
}
