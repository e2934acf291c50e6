import { basename } from 'node:path'
import { UserError } from '@shared/errors'
import { countOf, shorten } from '@shared/words'
import type { Source } from '../../store/sources'
import type { RunContext, StepHandle } from '../context'
import type { ResearchUpdate } from './state'

const NAMES_SHOWN_TO_MODELS = 40

/** Snapshots the dropped files at once, since they may be gone by the time that the brief is approved. */
export async function survey(run: RunContext): Promise<ResearchUpdate> {
  const { folder, files } = run.input
  if (files.length > 0) {
    const step = run.branch('survey').step('dropped', 'analyst', 'Saving a copy of the added files')
    const sources = await run.library.readDropped(files, { signal: run.signal, onProgress: step.progress })
    run.addSources('dropped', sources)
    conclude(step, sources, (count) => `Saved a copy of ${countOf(count, 'added file')}`)
  }
  const dropped = run.corpus().sources.filter(({ state }) => state === 'read')
  const names = [
    ...dropped.map(({ name }) => name),
    ...(folder === null ? [] : await run.library.listFolder(folder, run.signal)),
  ]
  return { files: { count: names.length, someNames: names.slice(0, NAMES_SHOWN_TO_MODELS) } }
}

export async function readFolder(run: RunContext): Promise<ResearchUpdate> {
  const { folder } = run.input
  if (folder === null) return {}
  const step = run.branch('folder').step('read', 'analyst', `Reading the files in ${basename(folder)}`)
  const sources = await run.library.readFolder(folder, { signal: run.signal, onProgress: step.progress })
  const itself = sources.find(({ source }) => source === folder)
  // An unplugged drive should not cost the approved brief: the run stops here, and can be resumed.
  if (itself && run.corpus().snapshotIds.length === 0) throw new UserError(`${folder} cannot be used. ${itself.reason}`)
  run.addSources('folder', sources)
  conclude(step, sources, (count) => `Read ${countOf(count, 'file')} in ${basename(folder)}`)
  return {}
}

function conclude(step: StepHandle, sources: Source[], labelFor: (read: number) => string): void {
  const named = (state: Source['state']): string[] =>
    sources.filter((source) => source.state === state).map(({ name }) => name)
  const [unreadable, skipped] = [named('unreadable'), named('skipped')]
  const remarks = [
    unreadable.length > 0 && `Could not read ${shorten(unreadable.join(', '), 120)}`,
    skipped.length > 0 && `Skipped ${countOf(skipped.length, 'file')}`,
  ]
  step.done(labelFor(named('read').length), remarks.filter(Boolean).join(' · ') || null)
}
