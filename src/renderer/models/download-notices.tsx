import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeBytes } from '@shared/contract/model-words'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Button, IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import { ProgressBar } from '../ui/progress'
import styles from './download-notices.module.css'

// The search models and the checking model are offered, downloaded and retried alike.

interface ChoiceProps {
  /** The setting that allows the download: the search models', or the checking model's. */
  setting: 'consent' | 'checking'
  title: string
  message: string | null
}

export function DownloadOffer({ setting, title, message }: ChoiceProps): ReactElement {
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

export function DownloadFailure({ setting, title, message }: ChoiceProps): ReactElement {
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

export function DownloadProgress({ name, done, total, meanwhile }: DownloadProgressProps): ReactElement {
  return (
    <p className={styles.progress}>
      Downloading {name}: {describeBytes(done)} of {describeBytes(total)}. {meanwhile}
      <ProgressBar label={`Download of ${name}`} done={done} total={total} />
    </p>
  )
}
