import type { AuditedReference } from '@shared/audit/schema'
import { sentencesOf } from '@shared/report/reading'
import type { Report, Sentence } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { mapSentences, publish } from '../../claims/draft/manuscript'
import type { Reference } from '../../documents/cited/types'
import { notesOnIndexing } from '../../steps/given-sources'
import type { Excerpt } from '../../text/evidence'
import { sourcesOf } from '../../workflows/audit/check'
import { citedTextOf, nameOfAudited } from '../../workflows/audit/read'
import type { AuditState, AuditUpdate, Located } from '../../workflows/audit/state'
import { coverageOf } from '../coverage'
import { excerptsOf } from '../excerpts'
import { ruleOn } from './findings'

const NO_CITATIONS = 'No citation was found in this text. If it lost its links in copying, audit the file itself.'

/** The report is the text as it was written, with a verdict and its findings on each claim. */
export async function deliver(state: AuditState, run: RunContext): Promise<AuditUpdate> {
  const { located, checked } = state
  const text = await citedTextOf(state.audited, run)
  const references = text.references.flatMap((reference, place) =>
    located[place] ? summaryOf(reference, located[place], run) : [],
  )
  const retractions = new Map(
    located.flatMap(({ read, retraction }) => (read && retraction ? [[read.source, retraction]] : [])),
  )

  const sentences = sentencesOf(text.blocks)
  const cells = new Set<Sentence | undefined>(sentencesOf(text.blocks.filter(({ type }) => type === 'table')))
  const excerpts: Excerpt[] = []
  const rulings = new Map<number, Partial<Sentence>>()
  for (const [index, claim] of text.claims.entries()) {
    const weighed = checked[index]
    if (!weighed) continue
    const found = excerptsOf(weighed.evidence, run.corpus(sourcesOf(claim, located)))
    const cited = claim.references.flatMap((place) => references[place] ?? [])
    const ruling = ruleOn(
      { ...claim, isCell: cells.has(sentences[claim.sentence]) },
      weighed,
      found.map(({ quote }) => quote),
      cited,
    )
    if (ruling.verdict === 'uncited') {
      rulings.set(claim.sentence, ruling)
      continue
    }
    const citations = found.map((excerpt) => excerpts.push({ ...excerpt, retracted: retractions.get(excerpt.source) }))
    rulings.set(claim.sentence, { ...ruling, citations, references: claim.references })
  }
  let position = 0
  const blocks = mapSentences(text.blocks, (sentence) => {
    const ruling = rulings.get(position++)
    return sentence.verdict === 'uncited' ? { ...sentence, findings: ['uncited'] } : { ...sentence, ...ruling }
  })

  const name = nameOfAudited(run)
  const draft = publish({ title: text.title ?? name, blocks, excerpts })
  const { sources } = run.corpus()
  const report: Report = {
    ...draft,
    audit: { name, references },
    writtenBy: null,
    draftNumber: null,
    notes: [
      ...state.shortfalls,
      ...state.notes,
      ...notesOnIndexing(sources),
      ...(references.length === 0 ? [NO_CITATIONS] : []),
    ],
    coverage: coverageOf(sources, draft.citations),
  }
  run.announce({ type: 'report', report })
  return {}
}

function summaryOf(
  { label, entry }: Reference,
  { read, tried, state, findings, reason }: Located,
  run: RunContext,
): AuditedReference {
  const snapshotId = read?.snapshotId ?? null
  const title = read && snapshotId ? run.corpus([read]).documentOf(snapshotId).title : null
  return { label, entry, source: read?.source ?? tried, title, snapshotId, state, findings, reason }
}
