import { isFile } from '@shared/report/reading'
import type { RunContext } from '../../agent/context'
import type { Corpus } from '../../library/corpus'
import { FORGOTTEN } from '../../library/files/file-problems'
import type { Source } from '../../store/runs/sources'
import { follow, standing, type Anchor } from '../../workflows/refresh/anchors'
import { alignmentOf } from '../../workflows/refresh/match-sources'
import type { EarlierVersion, Fate } from '../../workflows/refresh/state'
import { excerptsCitedIn, excerptsOf } from '../excerpts'

/**
 * Hands on the saved copies that nothing has replaced: so that what cites them still opens, and so that the next refresh
 * does not take a source for new only because this one could not look at it.
 */
export function carrySources({ sources }: EarlierVersion, fates: Fate[], run: RunContext): void {
  const { folder, reach } = run.input
  const corpus = run.corpus()
  const sawFiles = reach.documents && (folder === null || corpus.readingOf(folder) === undefined)
  const carried = sources.flatMap((old): Source[] => {
    const fate = fates.find(({ source }) => source === old.source)
    if (fate) return fate.now === null ? [{ ...old, reason: `${fate.reason} Its saved copy is cited.` }] : []
    const isReplaced = corpus.readingOf(old.source)?.snapshotId || (isFile(old.source) && sawFiles)
    return old.reason === FORGOTTEN || (old.snapshotId !== null && !isReplaced) ? [old] : []
  })
  run.addSources(carried)
}

/** Each of the earlier version's citations, as its source has it now. */
export function anchorsOf({ report }: EarlierVersion, fates: Fate[], then: Corpus, corpus: Corpus): Anchor[] {
  const alignments = new Map(
    fates.flatMap(({ was, now }) =>
      now === null || now === was ? [] : [[was, alignmentOf(was, now, corpus)] as const],
    ),
  )
  return excerptsCitedIn(report, then).map((old) => {
    const source = fates.find(({ was }) => was === old.snapshotId)
    if (!source) throw new Error(`Snapshot ${old.snapshotId} was not looked for.`)
    const alignment = alignments.get(old.snapshotId)
    const { ranges, ...followed } =
      alignment && source.now !== null
        ? follow(old, alignment, corpus.documentOf(source.now))
        : { ...standing(old), ranges: [old] }
    return { ...followed, old, source, now: excerptsOf(ranges, corpus) }
  })
}
