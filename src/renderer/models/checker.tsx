import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { LocalModel } from '@shared/library'
import { describeBytes } from '@shared/model-words'
import { LOCAL_ERROR_RATE } from '@shared/report-reading'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import styles from '../library/library-page.module.css'
import { useSearchModels } from '../library/search-models'
import { useSettings } from '../settings/settings-store'
import { Button, IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import { ProgressBar } from '../ui/progress-bar'

export function describeChecker({ totalBytes }: LocalModel): string {
  return `With no chat model, a small model on this computer can estimate whether a passage supports a sentence. It reads only English, and is wrong about ${LOCAL_ERROR_RATE}. It is downloaded once from Hugging Face (${describeBytes(totalBytes)}).`
}

/** Shows a download that is under way or has failed, and otherwise nothing. */
export function CheckerDownload({ checker }: { checker: LocalModel }): ReactElement | null {
  const { attempt, error } = useAction()
  const { state, receivedBytes: done, totalBytes: total, problem } = checker
  if (state === 'downloading') {
    return (
      <p className={styles.downloads}>
        Downloading the checking model: {describeBytes(done)} of {describeBytes(total)}.
        <ProgressBar label="Download of the checking model" done={done} total={total} />
      </p>
    )
  }
  if (state !== 'failed') return null
  return (
    <Notice tone="warning">
      <div className={styles.spread}>
        <p>The checking model cannot be used. {error ?? problem}</p>
        <Button onClick={() => attempt(() => call('chooseSearchModels', { checking: 'on' }))}>Try again</Button>
      </div>
    </Notice>
  )
}

/** Asks once, before work that would leave its sentences unchecked, and then follows the download. */
export function CheckerOffer(): ReactElement | null {
  const loaded = useSearchModels()
  const mayDownload = useSettings(({ view }) => view?.settings.localOnly === false)
  const { attempt, error } = useAction()
  if (loaded.state !== 'ready') return null

  const { checking, checker } = loaded.value
  if (checking === 'off') return null
  if (checking === 'on' || checker.state === 'ready' || !mayDownload) return <CheckerDownload checker={checker} />
  const answer = (choice: 'on' | 'off'): void => attempt(() => call('chooseSearchModels', { checking: choice }))
  return (
    <Notice tone={error === null ? 'info' : 'error'}>
      <div className={styles.spread}>
        <p>
          <strong>Check claims here.</strong> <span className={styles.prose}>{error ?? describeChecker(checker)}</span>
        </p>
        <Button onClick={() => answer('on')}>Download</Button>
        <IconButton icon={X} label="No thanks. It stays in Settings." onClick={() => answer('off')} />
      </div>
    </Notice>
  )
}
