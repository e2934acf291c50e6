import { DatabaseBackup } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { describeMoment, type StoredData } from '@shared/contract/data'
import { useAction } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { Vacancy } from '../ui/placeholder'
import styles from './data.module.css'
import { chooseBackup, RestoreDialog, type RestoreChoice } from './restore-dialog'

interface DamagePageProps {
  data: StoredData
  /** Null where not even the list of threads can be read. */
  onRead: (() => void) | null
}

export function DamagePage({ data: { automaticCopy }, onRead }: DamagePageProps): ReactElement {
  const [choice, setChoice] = useState<RestoreChoice | null>(null)
  const { attempt, error } = useAction()
  const offer = automaticCopy
    ? `There is an automatic copy from ${describeMoment(automaticCopy.savedAt)}.`
    : 'There is no automatic copy, but a backup of yours can be restored.'
  return (
    <main className={styles.damage}>
      <Vacancy
        icon={DatabaseBackup}
        title="Footnote’s database is damaged"
        message={`${offer} Whatever you choose, the damaged one and your saved sources are kept.`}
      >
        {automaticCopy && (
          <Button variant="primary" onClick={() => setChoice(automaticCopy)}>
            Restore the automatic copy
          </Button>
        )}
        <Button onClick={() => attempt(() => chooseBackup(setChoice))}>Restore a backup…</Button>
        {onRead && <Button onClick={onRead}>Read what is left</Button>}
        <Button onClick={() => setChoice({ file: null })}>Start afresh…</Button>
      </Vacancy>
      <ErrorNotice message={error} />
      {choice && <RestoreDialog choice={choice} onClose={() => setChoice(null)} />}
    </main>
  )
}
