import { caveatOn, judgeOf, sentencesOf, summariseCoverage, VERDICTS } from '@shared/report/reading'
import type { Report, Sentence } from '@shared/report/schema'
import { statesOf } from './audit'
import { flagOf } from './prose'
import { isolated, words } from './text'
import type { Inline, Part } from './types'

/** "41 supported · 3 partly supported · 1 unsupported". */
export function tallyOf(report: Report): string {
  const verdicts = sentencesOf(report.blocks).map(({ verdict }) => verdict)
  return Object.entries(VERDICTS)
    .map(([verdict, { label }]) => ({ label, count: verdicts.filter((each) => each === verdict).length }))
    .filter(({ count }) => count > 0)
    .map(({ label, count }) => `${count.toLocaleString('en-US')} ${label}`)
    .join(' · ')
}

/** What a reader needs in order to know how far to trust the report. */
export function closingOf({ blocks, notes, coverage, audit }: Report): Part[] {
  const caveat = caveatOn(sentencesOf(blocks))
  const remarks = coverage
    .filter(({ reason }) => reason !== null)
    .map(({ name, state, reason }) => [words(`${isolated(name)} (${state}): ${reason}`)])
  return [
    ...section('Flagged sentences', listOf(sentencesOf(blocks).flatMap(doubtOf))),
    ...section('The text’s references', listOf(statesOf(audit))),
    ...section('Notes', listOf([...notes, ...(caveat === null ? [] : [caveat])].map((note) => [words(note)]))),
    ...section('Coverage', [
      { type: 'paragraph', content: [words(`${summariseCoverage(coverage)}.`)] },
      ...listOf(remarks),
    ]),
  ]
}

function doubtOf(sentence: Sentence): Inline[][] {
  const flag = flagOf(sentence)
  if (flag === null) return []
  const text = sentence.spans.map((span) => words(span.text, span.style))
  const judge = judgeOf(sentence)
  const why = judge === null ? flag.reason : `${flag.reason} ${judge}.`
  return [[words('“'), ...text, words('” '), flag, words(' '), { type: 'aside', text: why }]]
}

function listOf(items: Inline[][]): Part[] {
  return items.length === 0 ? [] : [{ type: 'list', ordered: false, items }]
}

function section(text: string, parts: Part[]): Part[] {
  return parts.length === 0 ? [] : [{ type: 'heading', level: 2, text }, ...parts]
}
