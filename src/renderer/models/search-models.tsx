import type { ReactElement } from 'react'
import type { SearchModels } from '@shared/contract/library'
import { describeBytes } from '@shared/contract/model-words'
import { call } from '../bridge/client'
import { useFollowed } from '../bridge/use-followed'
import type { Loaded } from '../bridge/use-loaded'
import { useMayDownload } from '../settings/settings-store'
import { DownloadFailure, DownloadOffer, DownloadProgress } from './download-notices'

const getSearchModels = (): Promise<SearchModels> => call('getSearchModels', undefined)

export function useSearchModels(): Loaded<SearchModels> {
  return useFollowed(getSearchModels)
}

/** Null where the models, and so their size, are about to change. */
export function describeOffer(search: SearchModels | null): string {
  const size = search === null ? '' : ` (${describeBytes(bytesOf(search).total)})`
  return `Finds passages that use other words than yours. Two models${size} are downloaded once from Hugging Face, then run on this computer.`
}

/** Shows a download that is under way or has failed, and otherwise nothing. */
export function ModelDownloads({ search }: { search: SearchModels }): ReactElement | null {
  if (search.models.some(({ state }) => state === 'downloading')) {
    return (
      <DownloadProgress name="the search models" {...bytesOf(search)} meanwhile="Keyword search serves meanwhile." />
    )
  }
  const failed = search.models.filter(({ state }) => state === 'failed')
  if (!failed[0] || (search.consent !== 'on' && !search.isOverridden)) return null
  const title = `Search is doing without ${failed.map(({ name }) => name).join(' and ')}.`
  return <DownloadFailure setting="consent" title={title} message={failed[0].problem} />
}

/** Asks once whether the search models may be downloaded, and then follows the download. */
export function SearchOffer(): ReactElement | null {
  const loaded = useSearchModels()
  const mayDownload = useMayDownload()
  if (loaded.state !== 'ready') return null

  const search = loaded.value
  if (search.consent !== 'unasked' || search.isOverridden || !mayDownload) return <ModelDownloads search={search} />
  return <DownloadOffer setting="consent" title="Search by meaning." message={describeOffer(search)} />
}

function bytesOf({ models }: SearchModels): { done: number; total: number } {
  return {
    done: models.reduce((sum, { receivedBytes }) => sum + receivedBytes, 0),
    total: models.reduce((sum, { totalBytes }) => sum + totalBytes, 0),
  }
}
