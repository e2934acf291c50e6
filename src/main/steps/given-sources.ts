import { basename } from 'node:path'
import { locationOf, nameOfAddress } from '@shared/contract/document-sources'
import { UserError } from '@shared/errors'
import { countOf, shorten } from '@shared/format/words'
import type { Citation, Coverage } from '@shared/report/schema'
import { fetchesLinks, reachesOut } from '@shared/runs/depth'
import type { Extent } from '../agent/assignment'
import { givenSources, type Branch, type RunContext, type StepHandle } from '../agent/context'
import { NO_SPEND } from '../agent/spend'
import { isUnread, NOT_NEEDED, NOT_YET_INDEXED, skipped } from '../library/files/file-problems'
import type { Progress } from '../library/indexing/folders'
import { describeUnusable, sourcesIn, unusableAmong, type Selection } from '../library/selection'
import type { ReadOptions } from '../library/sources'
import type { Source } from '../store/runs/sources'
import { readPage } from '../tools/web-sources'
import { urlsIn } from '../web/urls'

const MOST_LINKS = 20

/** Snapshots the dropped files at once, since they may be gone by the time that the brief is approved. */
export async function readAdded(run: RunContext): Promise<void> {
  const { files, reach } = run.input
  if (!reach.documents || files.length === 0) return
  const step = run
    .branch('survey', { agent: 'orchestrator', allowance: NO_SPEND })
    .step('dropped', 'Saving a copy of the added files')
  const read = await run.library.readDropped(files, run, step.progress)
  // A run that is started again may have a copy of a file that has gone since.
  const sources = read.map((one) => (one.snapshotId === null && run.corpus().readingOf(one.source)) || one)
  run.addSources(sources)
  conclude(step, sources, (count) => `Saved a copy of ${countOf(count, 'added file')}`)
}

/** Reads the run's folder and its project's sources. */
export async function readLibrary(
  run: RunContext,
  branch: Branch,
  options: Pick<ReadOptions, 'embeddingWaitMs' | 'need'> = {},
): Promise<void> {
  const { input, signal } = run
  if (!usesLibrary(run)) return
  const step = branch.step('folder', `Reading ${describeSelection(input)}`)
  const onProgress = ({ done, total }: Progress): void => step.progress(done, total)
  const sources = await run.library.sources.read(input, { ...options, signal, onProgress })
  const unusable = unusableAmong(sources, input)
  const isAllThereIs = unusable.length === sources.length && readNames(run).length === 0 && !reachesOut(input.reach)
  // An unplugged drive should not cost the approved brief: the run stops here, and can be resumed.
  if (unusable.length > 0 && isAllThereIs) throw new UserError(unusable.map(describeUnusable).join('\n'))
  run.addSources(sources)
  conclude(step, sources, (count) => `Read ${countOf(count, 'file')} in ${nameOfSelection(input)}`)
}

export function usesLibrary({ input }: RunContext): boolean {
  return input.reach.documents && sourcesIn(input).length > 0
}

export function nameOfSelection(selection: Selection): string {
  const own = sourcesIn({ ...selection, project: undefined }).map((source) => basename(locationOf(source)))
  return [selection.project?.name ?? [], own]
    .flat()
    .map((name) => `“${name}”`)
    .join(', ')
}

export function describeSelection(selection: Selection): string {
  const isFolder = selection.folder && !selection.project && !selection.sources
  return `${isFolder ? 'the folder' : 'the sources of'} ${nameOfSelection(selection)}`
}

export async function readLinksIn(typed: string[], run: RunContext): Promise<void> {
  const links = urlsIn(typed.join('\n'))
  if (!fetchesLinks(run.input.reach))
    return skipLinks(links, 'This research was kept off the web. Turn the web on to read this link.', run)
  if (links.length === 0) return
  const branch = run.branch('links', { agent: 'orchestrator', allowance: NO_SPEND })
  const step = branch.step('read', 'Reading your links')
  const sources = await Promise.all(links.slice(0, MOST_LINKS).map((link) => readPage(run, branch, link, 'link')))
  skipLinks(links.slice(MOST_LINKS), `Only the first ${MOST_LINKS} links are read. Ask again with this one.`, run)
  conclude(step, sources, (count) => `Read ${countOf(count, 'link')}`)
}

/** One that the run has a copy of, as from a report that it builds on, keeps that copy. */
function skipLinks(links: string[], reason: string, run: RunContext): void {
  if (links.length === 0) return
  const corpus = run.corpus()
  const unread = links.filter((link) => !corpus.readingOf(link)?.snapshotId)
  run.addSources(unread.map((source) => ({ source, name: nameOfAddress(source), via: 'link', ...skipped(reason) })))
}

/** A folder is embedded in the background, but what came with the question is not. */
export async function prepareSearch(run: RunContext, branch: Branch): Promise<void> {
  await downloadSearchModels(run, branch)
  const loose = givenSources(run).flatMap(({ via, snapshotId }) => (via === 'folder' ? [] : (snapshotId ?? [])))
  await run.library.embedSome(loose, run.signal)
}

/** The window downloads in the background, and its runs do without meanwhile. */
async function downloadSearchModels(run: RunContext, branch: Branch): Promise<void> {
  if (run.library.folders.isWatching) return
  let step: StepHandle | undefined
  await run.library.search.prepare(run.signal, (done, total) => {
    step ??= branch.step('models', 'Downloading the search models')
    step.progress(done, total)
  })
  step?.done('Downloaded the search models', run.library.search.notes().join(' ') || null)
}

export function notesOnIndexing(sources: Source[]): string[] {
  const names = sources.filter(({ reason }) => reason === NOT_YET_INDEXED).map(({ name }) => name)
  if (names.length === 0) return []
  const which = `${countOf(names.length, 'file')} had not been indexed yet (${shorten(names.join(', '), 120)})`
  return [`${which}, so the answer may be incomplete. Ask again once the library has finished.`]
}

/** Unlike those of `notesOnIndexing`, these files were not needed, so nothing fell short. */
export function notesOnUnneeded(sources: Source[]): string[] {
  const names = sources.filter(({ reason }) => reason === NOT_NEEDED).map(({ name }) => name)
  if (names.length === 0) return []
  const which = `${countOf(names.length, 'file')} that the question does not name (${shorten(names.join(', '), 120)})`
  return [`Not searched, as still to be indexed: ${which}.`]
}

export function notesOnSearch(sources: Source[], { library: { search } }: RunContext): string[] {
  const waiting = search.unembedded([...new Set(sources.flatMap(({ snapshotId }) => snapshotId ?? []))])?.length ?? 0
  const unembedded = `${countOf(waiting, 'file')} could be searched by keyword only, as embedding had not finished.`
  return [...search.notes(), ...(waiting > 0 ? [unembedded] : [])]
}

/** With those that will be read if a researcher needs them. */
export function readNames(run: RunContext): string[] {
  return givenSources(run).flatMap(({ name, state, reason }) => (state === 'read' || reason === NOT_NEEDED ? name : []))
}

function conclude(step: StepHandle, sources: Source[], labelFor: (read: number) => string): void {
  const named = (state: Source['state']): string[] =>
    sources.filter((source) => source.state === state && !isUnread(source)).map(({ name }) => name)
  const [unreadable, left] = [named('unreadable'), named('skipped')]
  const unread = sources.filter(isUnread).length
  const remarks = [
    unreadable.length > 0 && `Could not read ${shorten(unreadable.join(', '), 120)}`,
    left.length > 0 && `Skipped ${countOf(left.length, 'file')}`,
    unread > 0 && `${countOf(unread, 'file')} still to be indexed`,
  ]
  step.done(labelFor(named('read').length), remarks.filter(Boolean).join(' · ') || null)
}

export function coverageOf(sources: Source[], citations: Citation[], extents: Extent[] = []): Coverage[] {
  const cited = new Set(citations.map(({ source }) => source))
  return sources.map(({ source, name, state, reason, snapshotId }) => {
    const own = extents.filter((extent) => extent.snapshotId === snapshotId)
    const pagesRead = [...new Set(own.flatMap(({ pages }) => pages))].toSorted((a, b) => a - b)
    return {
      source,
      name,
      reason,
      ...(snapshotId !== null && { snapshotId }),
      ...(own.length > 0 && { pagesRead, isReadWhole: own.some(({ isWhole }) => isWhole) }),
      state: cited.has(source) ? 'cited' : state,
    }
  })
}
