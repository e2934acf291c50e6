import type { ReactElement } from 'react'
import type { SearchModels } from '@shared/library'
import { describeBytes } from '@shared/model-words'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import { useFollowed } from '../bridge/use-followed'
import type { Loaded } from '../bridge/use-loaded'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import { ProgressBar } from '../ui/progress-bar'
import styles from './library-page.module.css'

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
  const { attempt, error } = useAction()
  if (search.models.some(({ state }) => state === 'downloading')) {
    const { done, total } = bytesOf(search)
    return (
      <p className={styles.downloads}>
        Downloading the search models: {describeBytes(done)} of {describeBytes(total)}. Keyword search serves meanwhile.
        <ProgressBar label="Download of the search models" done={done} total={total} />
      </p>
    )
  }

  const failed = search.models.filter(({ state }) => state === 'failed')
  if (failed.length === 0 || (search.consent !== 'on' && !search.isOverridden)) return null
  const retry = (): void => attempt(() => call('chooseSearchModels', { consent: 'on' }))
  return (
    <Notice tone="warning">
      <div className={styles.spread}>
        <p>
          Search is doing without {failed.map(({ name }) => name).join(' and ')}. {error ?? failed[0]?.problem}
        </p>
        <Button onClick={retry}>Try again</Button>
      </div>
    </Notice>
  )
}

function bytesOf({ models }: SearchModels): { done: number; total: number } {
  return {
    done: models.reduce((sum, { receivedBytes }) => sum + receivedBytes, 0),
    total: models.reduce((sum, { totalBytes }) => sum + totalBytes, 0),
  }
}
