import type { ReactElement } from 'react'
import type { LocalModel } from '@shared/contract/library'
import { describeBytes } from '@shared/contract/model-words'
import { LOCAL_ERROR_RATE } from '@shared/report/reading'
import { useMayDownload } from '../settings/settings-store'
import { DownloadFailure, DownloadOffer, DownloadProgress } from './download-notices'
import { useSearchModels } from './search-models'

export function describeChecker({ totalBytes }: LocalModel): string {
  return `With no chat model, a small model on this computer can estimate whether a passage supports a sentence. It reads only English, and is wrong about ${LOCAL_ERROR_RATE}. It is downloaded once from Hugging Face (${describeBytes(totalBytes)}).`
}

/** Shows a download that is under way or has failed, and otherwise nothing. */
export function CheckerDownload({ checker }: { checker: LocalModel }): ReactElement | null {
  const { state, receivedBytes: done, totalBytes: total, problem } = checker
  if (state === 'downloading') return <DownloadProgress name="the checking model" done={done} total={total} />
  if (state !== 'failed') return null
  return <DownloadFailure setting="checking" title="The checking model cannot be used." message={problem} />
}

/** Asks once, before work that would leave its sentences unchecked, and then follows the download. */
export function CheckerOffer(): ReactElement | null {
  const loaded = useSearchModels()
  const mayDownload = useMayDownload()
  if (loaded.state !== 'ready') return null

  const { checking, checker } = loaded.value
  if (checking === 'off') return null
  if (checking === 'on' || checker.state === 'ready' || !mayDownload) return <CheckerDownload checker={checker} />
  return <DownloadOffer setting="checking" title="Check claims here." message={describeChecker(checker)} />
}
