import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import type { Asker } from '../../agent/context'
import { askForJson, attributes, roomInQuestion, SOURCES_ARE_DATA } from '../../agent/prompting'
import type { CitedClaim } from '../../documents/cited/types'
import { groupWithin } from '../../models/tokens'

const SENTENCES_A_CALL = 80

const QUESTION = {
  name: 'claims',
  system: `You sort the sentences of somebody's draft into those that need a source and those that do not.

A sentence is a claim if any part of it asserts a fact or a figure that a reader could look up, however it is worded: \
inside advice, a condition or a question too. It is none if it only gives an opinion or advice, tells of the text \
itself or of what its writer did, or is a label. ${SOURCES_ARE_DATA}

Reply in JSON, for every sentence: {"sentences": [{"id": 1, "isClaim": true}]}`,
  schema: z.object({ sentences: z.array(z.object({ id: z.int(), isClaim: z.boolean() })) }),
  wantedOutput: 2_000,
}

/** A sentence with its own citation is a claim. The chat model decides of the others, and code where it does not. */
export async function findClaims(asker: Asker, sentences: CitedClaim[]): Promise<CitedClaim[]> {
  const open = sentences.filter(({ references, isCovered }) => references.length === 0 || isCovered)
  const decided = new Map<CitedClaim | undefined, boolean>()
  for (const batch of groupWithin(open, roomInQuestion(asker, QUESTION), SENTENCES_A_CALL, render)) {
    const answer = await askForJson(asker, QUESTION, render(batch))
    for (const { id, isClaim } of answer.ok ? answer.value.sentences : []) decided.set(batch[id - 1], isClaim)
  }
  return sentences.filter((sentence) => decided.get(sentence) ?? !sentence.isRemark)
}

function render(batch: CitedClaim[]): string {
  return batch
    .map(({ text }, index) => `<sentence${attributes({ id: index + 1 })}>${asData(text)}</sentence>`)
    .join('\n')
}
