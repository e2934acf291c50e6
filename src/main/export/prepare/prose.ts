import type { ExportOptions } from '@shared/contract/export'
import { describeMark } from '@shared/refresh/change'
import { flagTextOf, isDoubt, VERDICTS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { oneLine, words } from './text'
import type { Inline, Passage } from './types'

export interface Citing {
  /** An audited text has citations of its own, so Footnote's must not look like them. */
  style: ExportOptions['style'] | 'beside'
  passages: Map<number, Passage>
  /** Whether the passages have a list of their own to link to. */
  arePassagesListed: boolean
}

type Flag = Inline & { type: 'flag' }

const FINAL_STOP = /[.!?。！？؟]$/u

export function proseOf(sentences: Sentence[], citing: Citing): Inline[] {
  return sentences.flatMap((sentence, index) => [...(index === 0 ? [] : [words(' ')]), ...sentenceOf(sentence, citing)])
}

function sentenceOf(sentence: Sentence, citing: Citing): Inline[] {
  const flag = flagOf(sentence)
  const isDoubt = flag !== null && !flag.isAccepted
  const text = sentence.spans
    .filter((span) => span.text !== '')
    .map((span) => ({ ...words(span.text, span.style), isDoubt }))
  const remarks: Inline[] = [
    ...(flag ? [flag] : []),
    ...changeOf(sentence),
    ...(sentence.findings?.includes('retracted') ? [] : retractionIn(passagesOf([sentence], citing))),
  ]
  return [...cited(text, passagesOf([sentence], citing), citing), ...remarks.flatMap((remark) => [words(' '), remark])]
}

function changeOf({ change }: Sentence): Inline[] {
  return change && change.kind !== 'holds' ? [{ type: 'aside', text: `(${describeMark(change)})` }] : []
}

export function retractionIn(passages: Passage[]): Flag[] {
  const work = passages.find((passage) => passage.work.retraction !== null)?.work
  if (!work) return []
  return [{ type: 'flag', text: '⚠ retracted source', reason: `${work.label}: ${work.retraction}.`, isAccepted: false }]
}

/** Numbers follow the full stop, and authors and dates stand before it. */
function cited(text: (Inline & { type: 'text' })[], passages: Passage[], citing: Citing): Inline[] {
  if (passages.length === 0) return text
  if (citing.style === 'numbered') return [...text, { type: 'numbers', passages }]
  if (citing.style === 'beside') {
    const jumps = passages.flatMap(({ id, number }, index): Inline[] => [
      words(index > 0 ? ', ' : ` (passage${passages.length > 1 ? 's' : ''} `),
      { type: 'jump', text: String(number), id },
    ])
    return [...text, ...jumps, words(')')]
  }
  const last = text.at(-1)
  const stop = (last?.style === 'plain' && FINAL_STOP.exec(last.text)?.[0]) || ''
  const open = last && stop ? text.with(-1, { ...last, text: last.text.slice(0, -1) }) : text
  return [...open, words(' ('), ...labelsOf(passages, citing), words(`)${stop}`)]
}

export function passagesOf(sentences: Sentence[], { passages }: Citing): Passage[] {
  return sentences.flatMap(({ citations }) => citations.flatMap((number) => passages.get(number) ?? []))
}

export function labelsOf(passages: Passage[], { arePassagesListed }: Citing): Inline[] {
  return [...Map.groupBy(passages, ({ label }) => label)].flatMap(([text, group], index): Inline[] => [
    ...(index === 0 ? [] : [words('; ')]),
    { type: 'label', text, id: arePassagesListed ? group[0]!.id : group[0]!.work.id, passages: group },
  ])
}

/** Accepting a doubt does not make the sentence supported, so its reader is still told. */
export function flagOf(sentence: Sentence): Flag | null {
  const { verdict, reason, review } = sentence
  if (verdict === null || !isDoubt(sentence)) return null
  const [label, { meaning }] = [flagTextOf(sentence), VERDICTS[verdict]]
  const isAccepted = review === 'accepted'
  const text = isAccepted ? `${label}, accepted on review` : `⚠ ${label}`
  return { type: 'flag', text, reason: oneLine(reason ?? meaning), isAccepted }
}
