import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import { useSettings } from '../settings/settings-store'
import { Button, IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import styles from './library-page.module.css'
import { describeOffer, ModelDownloads, useSearchModels } from './search-models'

/** Asks once whether the search models may be downloaded, and then follows the download. */
export function SearchOffer(): ReactElement | null {
  const loaded = useSearchModels()
  const mayDownload = useSettings(({ view }) => view?.settings.localOnly === false)
  const { attempt, error } = useAction()
  if (loaded.state !== 'ready') return null

  const search = loaded.value
  if (search.consent !== 'unasked' || search.isOverridden || !mayDownload) return <ModelDownloads search={search} />
  const answer = (consent: 'on' | 'off'): void => attempt(() => call('chooseSearchModels', { consent }))
  return (
    <Notice tone={error === null ? 'info' : 'error'}>
      <div className={styles.spread}>
        <p>
          <strong>Search by meaning.</strong> <span className={styles.prose}>{error ?? describeOffer(search)}</span>
        </p>
        <Button onClick={() => answer('on')}>Download</Button>
        <IconButton icon={X} label="No thanks. It stays in Settings." onClick={() => answer('off')} />
      </div>
    </Notice>
  )
}
