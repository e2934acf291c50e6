import { useState, type ReactElement } from 'react'
import { describeMissing, describeMoment, type Restored } from '@shared/contract/data'
import { baseNameOf, countOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Button } from '../ui/button'
import { Dialog, DialogForm } from '../ui/dialog'
import { Notice } from '../ui/notice'
import styles from './data.module.css'

/** A null file starts afresh. */
export interface RestoreChoice {
  file: string | null
  savedAt?: string
}

export async function chooseBackup(onChosen: (choice: RestoreChoice) => void): Promise<void> {
  const file = await call('pickBackup', undefined)
  if (file !== null) onChosen({ file })
}

export function RestoreDialog({ choice, onClose }: { choice: RestoreChoice; onClose: () => void }): ReactElement {
  const { file, savedAt } = choice
  const { attempt, busy, error } = useAction()
  const [restored, setRestored] = useState<Restored | null>(null)
  // All that the page has loaded is of the work that was replaced.
  const reload = (): void => attempt(() => call('reloadPage', undefined))

  if (restored) {
    return (
      <Dialog key="done" title={file === null ? 'Ready to start afresh' : 'Restored'} size="small" onClose={reload}>
        <div className={styles.outcome}>
          {file !== null && (
            <p>Footnote now has {countOf(restored.threads, 'thread')}, with the library and settings.</p>
          )}
          {restored.missingCopies > 0 && <Notice tone="warning">{describeMissing(restored.missingCopies)}</Notice>}
          {restored.setAside !== null && <p>What was here before is listed in Settings, under Data.</p>}
          <Button variant="primary" onClick={reload}>
            Continue
          </Button>
        </div>
      </Dialog>
    )
  }

  const source = savedAt ? `the work of ${describeMoment(savedAt)}` : `“${baseNameOf(file ?? '')}”`
  const verb = file === null ? 'Start afresh' : 'Restore'
  return (
    // React passes events up through a portal, and Settings is a form too.
    <div className={styles.contents} onSubmit={(event) => event.stopPropagation()}>
      <Dialog
        title={file === null ? 'Start afresh?' : 'Restore this backup?'}
        size="small"
        onClose={() => busy || onClose()}
      >
        <DialogForm
          submitLabel={busy ? 'Working…' : verb}
          error={error}
          onSubmit={() => attempt(async () => setRestored(await call('restoreData', { file })))}
        >
          <p>
            {file === null
              ? 'Footnote begins with no threads, an empty library and its usual settings.'
              : `Your threads, library and settings are replaced with ${source}.`}{' '}
            Your keys stay.
          </p>
          <p className={styles.aside}>
            What is here now is set aside, not deleted. Running research is stopped, and unsent text is not kept.
          </p>
        </DialogForm>
      </Dialog>
    </div>
  )
}
