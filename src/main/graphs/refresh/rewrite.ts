import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../../agent/context'
import { weighClaims } from '../../claims/assess'
import { isDoubted } from '../../claims/check'
import { citedBy } from '../../claims/draft/manuscript'
import { settingOf, type Excerpt } from '../../text/evidence'
import type { Anchor } from '../../workflows/refresh/anchors'
import type { Assessment } from '../../workflows/refresh/assess'
import { proposeRepairs } from '../claims/repair'

/** A sentence with its evidence in place of citation numbers. */
export interface Written {
  sentence: Sentence
  cited: Excerpt[]
}

/** Has the model write each outdated claim again from its new passage. The user's own words are left to the user. */
export async function rewriteOutdated(
  asker: Asker,
  assessments: Assessment[],
  anchors: Anchor[],
  premises: string[],
): Promise<Map<Assessment, Written[]>> {
  const evidenceOf = ({ cited, causes }: Assessment): Excerpt[] => [
    ...new Set([...cited, ...causes.flatMap(({ now }) => now)]),
  ]
  const outdated = assessments.filter(
    (one) =>
      (one.kind === 'changed' || one.kind === 'contradicted') &&
      !one.isQuote &&
      one.sentence.review !== 'rewritten' &&
      evidenceOf(one).length > 0,
  )
  if (outdated.length === 0) return new Map()
  const excerpts = [...new Set([...outdated.flatMap(evidenceOf), ...anchors.flatMap(({ now }) => now)])]
  const failed = outdated.map((one) => {
    const citations = evidenceOf(one).map((excerpt) => excerpts.indexOf(excerpt) + 1)
    return { ...one, sentence: { ...one.sentence, citations, reason: one.reason } }
  })
  const repairs = await proposeRepairs(asker, failed, excerpts, [...premises, ...excerpts.map(settingOf)])

  const proposed = failed.map((claim) => repairs.get(claim) ?? [])
  const checked = await checkWritten(asker, proposed.flat(), excerpts)
  return new Map(
    outdated.flatMap((one, index) => {
      const written = proposed[index]?.map((sentence) => checked.get(sentence)) ?? []
      const passed = written.filter((each) => each !== undefined)
      const isOther = passed.map(({ sentence }) => textOf(sentence)).join(' ') !== textOf(one.sentence)
      return passed.length > 0 && passed.length === written.length && isOther ? [[one, passed] as const] : []
    }),
  )
}

/** Those of a model's sentences that pass the claim check. They have code's verdicts already. */
export async function checkWritten(
  asker: Asker,
  sentences: Sentence[],
  excerpts: Excerpt[],
): Promise<Map<Sentence, Written>> {
  const open = sentences.filter(({ verdict }) => verdict === 'unchecked')
  const weighed = await weighClaims(
    asker,
    open.map((sentence) => ({ text: textOf(sentence), cited: citedBy(sentence, excerpts) })),
  )
  return new Map(
    sentences.flatMap((written) => {
      const { verdict, reason, judge } = weighed[open.indexOf(written)] ?? written
      const sentence: Sentence = { ...written, verdict, reason, judge: written.calculations ? 'code' : judge }
      const passes = verdict === null || (sentence.judge !== null && !isDoubted(sentence))
      return passes ? [[written, { sentence, cited: citedBy(written, excerpts) }] as const] : []
    }),
  )
}
