import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { LocalModel, SearchModels } from '@shared/contract/library'
import { describeBytes } from '@shared/contract/model-words'
import { LOCAL_ERROR_RATE } from '@shared/report/reading'
import { call } from '../bridge/client'
import { useAction, useFollowed, type Loaded } from '../bridge/hooks'
import { useMayDownload } from '../settings/settings-store'
import { Button, IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import { ProgressBar } from '../ui/progress'
import styles from './models.module.css'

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

// The search models and the checking model are offered, downloaded and retried alike.

interface ChoiceProps {
  /** The setting that allows the download: the search models', or the checking model's. */
  setting: 'consent' | 'checking'
  title: string
  message: string | null
}

function DownloadOffer({ setting, title, message }: ChoiceProps): ReactElement {
  const { attempt, error } = useAction()
  const answer = (choice: 'on' | 'off'): void => attempt(() => call('chooseSearchModels', { [setting]: choice }))
  const actions = (
    <>
      <Button onClick={() => answer('on')}>Download</Button>
      <IconButton icon={X} label="No thanks. It stays in Settings." onClick={() => answer('off')} />
    </>
  )
  return (
    <Notice tone={error === null ? 'info' : 'error'} actions={actions}>
      <p className={styles.offer}>
        <strong>{title}</strong> {error ?? message}
      </p>
    </Notice>
  )
}

function DownloadFailure({ setting, title, message }: ChoiceProps): ReactElement {
  const { attempt, error } = useAction()
  const retry = (): void => attempt(() => call('chooseSearchModels', { [setting]: 'on' }))
  return (
    <Notice tone="warning" actions={<Button onClick={retry}>Try again</Button>}>
      {title} {error ?? message}
    </Notice>
  )
}

interface DownloadProgressProps {
  name: string
  done: number
  total: number
  meanwhile?: string
}

function DownloadProgress({ name, done, total, meanwhile }: DownloadProgressProps): ReactElement {
  return (
    <p className={styles.progress}>
      Downloading {name}: {describeBytes(done)} of {describeBytes(total)}. {meanwhile}
      <ProgressBar label={`Download of ${name}`} done={done} total={total} />
    </p>
  )
}
