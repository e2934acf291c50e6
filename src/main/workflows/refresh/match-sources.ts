import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { locationOf } from '@shared/contract/document-sources'
import { countOf } from '@shared/format/words'
import { isAddress, isFile } from '@shared/report/reading'
import type { Citation } from '@shared/report/schema'
import { fetchesLinks } from '@shared/runs/depth'
import type { RunContext } from '../../agent/context'
import { excerptsCitedIn, excerptsOf } from '../../agent/evidence-prompt'
import type { Corpus } from '../../library/corpus'
import { FORGOTTEN } from '../../library/files/file-problems'
import { sourcesIn } from '../../library/selection'
import { isWithin } from '../../platform/paths'
import type { Source } from '../../store/runs/sources'
import { overlaps } from '../../text/evidence'
import { isDeadLink } from '../../web/types'
import { Alignment, linesOf, wordingOf } from './align'
import { follow, standing, type Anchor } from './anchors'
import {
  earlierVersionOf,
  type EarlierVersion,
  type RefreshState,
  type RefreshUpdate,
  type SourceStatus,
} from './state'

/** A new file with this much of a missing one's text is that file, renamed and edited. */
const SAME_FILE = 0.5

type Lookup = { now: Source } | { state: 'gone' | 'unreached'; reason: string; isFailure: boolean }

/** Finds what has become of each source that the report cites. */
export function matchSources({ pages }: RefreshState, run: RunContext): RefreshUpdate {
  const { report, sources } = earlierVersionOf(run)
  const corpus = run.corpus()
  const known = new Set(sources.map(({ source }) => source))
  const arrivals = corpus.sources.filter(({ source, snapshotId }) => snapshotId && isFile(source) && !known.has(source))
  const cited = new Map(report.citations.map((citation) => [citation.snapshotId, citation]))

  const found = [...cited.values()].map((old) => {
    const isWeb = isAddress(old.source)
    const place = isWeb ? findPage(old, pages, corpus, run) : findFile(old, arrivals, corpus, run)
    const gap = 'now' in place ? gapIn(place.now, old.snapshotId, report.citations, corpus) : null
    return { old, ...(gap === null ? place : { state: 'unreached' as const, reason: gap, isFailure: true }) }
  })
  const statuses = found.map(({ old: { source, name, snapshotId: was }, ...place }): SourceStatus => {
    if (!('now' in place)) return { source, name, was, now: null, state: place.state, reason: place.reason }
    const now = place.now.snapshotId ?? was
    const isSame = now === was || alignmentOf(was, now, corpus).isSameText
    const hasMoved = place.now.source !== source
    const state = !isSame ? 'changed' : hasMoved ? 'moved' : 'unchanged'
    return { source, name, was, now, state, reason: hasMoved ? `It is now ${place.now.name}.` : null }
  })

  const missed = found.filter((place) => 'state' in place && place.state === 'unreached' && place.isFailure).length
  const shortfall = `${countOf(missed, 'cited source')} could not be read this time, and so not rechecked. Refresh again later.`
  return { statuses, shortfalls: missed > 0 ? [shortfall] : [] }
}

export function alignmentOf(was: string, now: string, corpus: Corpus): Alignment {
  return new Alignment(linesOf(corpus.passagesOf(was)), linesOf(corpus.passagesOf(now)))
}

/** A cited passage that a partial copy lacks may still be in the source, so that copy cannot take the old one's place. */
function gapIn({ source, snapshotId: now }: Source, was: string, citations: Citation[], corpus: Corpus): string | null {
  const missing = now === null || now === was ? null : corpus.missingFrom(now)
  // A file that lacks just what it lacked before has been edited, but a site may cut its teaser anywhere.
  if (now === null || missing === null || (isFile(source) && missing === corpus.missingFrom(was))) return null
  const alignment = alignmentOf(was, now, corpus)
  const cited = alignment.before.filter((line) => citations.some((citation) => overlaps(line, citation)))
  return cited.every((line) => alignment.counterpartOf(line)) ? null : missing
}

function findPage(
  { source: address, snapshotId }: Citation,
  pages: RefreshState['pages'],
  corpus: Corpus,
  run: RunContext,
): Lookup {
  if (!fetchesLinks(run.input.reach)) {
    const saved = corpus.readingOf(address)
    const isSavedAgain = saved?.snapshotId && saved.snapshotId !== snapshotId
    return isSavedAgain ? { now: saved } : notLookedAt('This refresh was kept off the web.')
  }
  const page = pages[address] ?? corpus.readingOf(address)
  if (!page) return notLookedAt('Only its abstract was read, and no search gave that again.')
  if (page.snapshotId !== null) return { now: page }
  const state = isDeadLink(pages[address] ?? {}, Object.values(pages)) ? 'gone' : 'unreached'
  return { state, reason: page.reason ?? '', isFailure: true }
}

function findFile(
  old: { source: string; snapshotId: string },
  arrivals: Source[],
  corpus: Corpus,
  run: RunContext,
): Lookup {
  if (!isFile(old.source)) return notLookedAt('It is the result of a tool, which a refresh does not call.')
  if (!run.input.reach.documents) return notLookedAt('Your documents were left out of this refresh.')
  const atPath = corpus.readingOf(old.source)
  const copy = corpus.sources.find(({ snapshotId }) => snapshotId === old.snapshotId)
  const now = atPath?.snapshotId ? atPath : (copy ?? successorOf(old, arrivals, corpus))
  if (now) return { now }

  const unusable = unusableFolderOf(old.source, corpus, run)
  if (unusable) return { state: 'unreached', reason: `Its folder cannot be used. ${unusable.reason}`, isFailure: true }
  // A file in a zip has gone if the zip has, or was listed without it.
  const zip = /^.*?\.zip(?=[\\/])/i.exec(old.source)?.[0]
  const hasLeftZip = zip && !atPath && corpus.sources.some(({ source }) => source !== zip && isWithin(source, zip))
  if (hasLeftZip || !existsSync(zip ?? old.source))
    return { state: 'gone', reason: 'The file is no longer there.', isFailure: false }
  if (!atPath?.reason) return notLookedAt('It is not among the files of this refresh.')
  return { state: 'unreached', reason: atPath.reason, isFailure: atPath.state === 'unreadable' }
}

/** The entry for the folder or Zotero collection that has this file, if that cannot be used. */
function unusableFolderOf(path: string, corpus: Corpus, { input, library }: RunContext): Source | undefined {
  return sourcesIn(input).flatMap((source) => {
    const entry = ['folder', 'zotero'].includes(source.kind) && corpus.readingOf(locationOf(source))
    return entry && library.sources.holds(source, path) ? entry : []
  })[0]
}

function successorOf(
  old: { source: string; snapshotId: string },
  arrivals: Source[],
  corpus: Corpus,
): Source | undefined {
  const wordingsOf = (id: string): Set<string> =>
    new Set(linesOf(corpus.passagesOf(id)).map(({ text }) => wordingOf(text)))
  const wordings = wordingsOf(old.snapshotId)
  const shares = arrivals.map(({ source, snapshotId }) => {
    const share = wordings.intersection(wordingsOf(snapshotId ?? '')).size / wordings.size
    // Under its old name, in another folder, less will do.
    return basename(source) === basename(old.source) ? share * 2 : share
  })
  const best = shares.reduce((most, share) => Math.max(most, share), 0)
  return best >= SAME_FILE ? arrivals[shares.indexOf(best)] : undefined
}

function notLookedAt(reason: string): Lookup {
  return { state: 'unreached', reason, isFailure: false }
}

/**
 * Hands on the saved copies that nothing has replaced: so that what cites them still opens, and so that the next refresh
 * does not take a source for new only because this one could not look at it.
 */
export function carrySources({ sources }: EarlierVersion, statuses: SourceStatus[], run: RunContext): void {
  const corpus = run.corpus()
  const now = sourcesIn(run.input)
  const isSeen = ({ source }: Source): boolean => run.input.reach.documents && !unusableFolderOf(source, corpus, run)
  const hasLeft = ({ source, via }: Source): boolean =>
    run.input.project !== undefined && via === 'folder' && !now.some((one) => run.library.sources.holds(one, source))
  const carried = sources.flatMap((old): Source[] => {
    const status = statuses.find(({ source }) => source === old.source)
    if (status) return status.now === null ? [{ ...old, reason: `${status.reason} Its saved copy is cited.` }] : []
    const isReplaced = corpus.readingOf(old.source)?.snapshotId || (isFile(old.source) && isSeen(old)) || hasLeft(old)
    return old.reason === FORGOTTEN || (old.snapshotId !== null && !isReplaced) ? [old] : []
  })
  run.addSources(carried)
}

/** Each of the earlier version's citations, as its source has it now. */
export function anchorsOf(
  { report }: EarlierVersion,
  statuses: SourceStatus[],
  then: Corpus,
  corpus: Corpus,
): Anchor[] {
  const alignments = new Map(
    statuses.flatMap(({ was, now }) =>
      now === null || now === was ? [] : [[was, alignmentOf(was, now, corpus)] as const],
    ),
  )
  return excerptsCitedIn(report, then).map((old) => {
    const source = statuses.find(({ was }) => was === old.snapshotId)
    if (!source) throw new Error(`Snapshot ${old.snapshotId} was not looked for.`)
    const alignment = alignments.get(old.snapshotId)
    const { ranges, ...followed } =
      alignment && source.now !== null
        ? follow(old, alignment, corpus.documentOf(source.now))
        : { ...standing(old), ranges: [old] }
    return { ...followed, old, source, now: excerptsOf(ranges, corpus) }
  })
}
