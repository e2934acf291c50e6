import type { FolderStatus } from '@shared/contract/library'
import { countOf } from '@shared/format/words'

type Progress = FolderStatus['files']

export function isWorking({ activity }: FolderStatus): boolean {
  return activity === 'scanning' || activity === 'reading' || activity === 'embedding'
}

/** Of reading, then of embedding. Null once both are done. */
export function progressOf({ files, embedded }: FolderStatus): Progress | null {
  return [files, embedded].find((stage) => stage !== null && stage.done < stage.total) ?? null
}

export function describeActivity(status: FolderStatus): string {
  const progress = progressOf(status)
  if (status.activity === 'unavailable') return 'Unavailable'
  if (status.activity === 'scanning') return 'Looking for files'
  if (progress === null || status.activity === 'idle') {
    return status.activity === 'paused' ? 'Paused' : countOf(status.files.total, 'file')
  }
  const count = `${progress.done.toLocaleString('en-US')} of ${countOf(progress.total, 'file')}`
  const stage = progress === status.files ? 'reading' : 'embedding'
  if (status.activity === 'paused') return `Paused after ${stage} ${count}`
  return `${stage === 'reading' ? 'Reading' : 'Embedding'} ${count}`
}
