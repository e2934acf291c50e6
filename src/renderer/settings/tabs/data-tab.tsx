import { useState, type ReactElement } from 'react'
import { describeMissing, describeMoment, type BackedUp, type StoredData } from '@shared/contract/data'
import { baseNameOf, countOf } from '@shared/format/words'
import { call } from '../../bridge/client'
import { useAction, useLoaded } from '../../bridge/hooks'
import styles from '../../data/data.module.css'
import { chooseBackup, RestoreDialog, type RestoreChoice } from '../../data/restore-dialog'
import { Button } from '../../ui/button'
import { ErrorNotice, Notice } from '../../ui/notice'
import { Loading } from '../../ui/placeholder'
import { Section } from '../fields'

const describeData = (): Promise<StoredData> => call('describeData', undefined)

export function DataTab(): ReactElement {
  const loaded = useLoaded(describeData)
  const backingUp = useAction()
  const { attempt, error } = useAction()
  const [backup, setBackup] = useState<BackedUp | null>(null)
  const [choice, setChoice] = useState<RestoreChoice | null>(null)
  if (loaded.state === 'loading') return <Loading label="Looking at the data folder" />
  if (loaded.state === 'failed') return <ErrorNotice message={loaded.message} />

  const { home, automaticCopy, setAside } = loaded.value
  const show = (path: string) => () => attempt(() => call('revealFile', { path }))
  function backUp(): void {
    setBackup(null)
    backingUp.attempt(async () => setBackup(await call('saveBackup', undefined)))
  }

  return (
    <>
      <Section
        title="Back up"
        lead="One file with your threads, library, saved sources and settings. It holds no keys, and is not encrypted."
        control={<Button onClick={backUp}>{backingUp.busy ? 'Backing up…' : 'Back up…'}</Button>}
      >
        <ErrorNotice message={backingUp.error} />
        {backup && (
          <Notice tone={backup.missingCopies > 0 ? 'warning' : 'success'}>
            Saved “{baseNameOf(backup.out)}”, with {countOf(backup.threads, 'thread')}.{' '}
            {backup.missingCopies > 0 && describeMissing(backup.missingCopies)}
          </Notice>
        )}
      </Section>
      <Section
        title="Restore"
        lead="Replaces your work with a backup. What is here now is set aside, so that you can go back to it."
        control={<Button onClick={() => attempt(() => chooseBackup(setChoice))}>Restore…</Button>}
      />
      <Section
        title="Automatic copy"
        lead={`Footnote keeps a copy of its database, in case that is damaged. ${automaticCopy ? `The latest is from ${describeMoment(automaticCopy.savedAt)}.` : 'The next is made soon.'} Whatever you delete or forget leaves it too.`}
        control={automaticCopy && <Button onClick={() => setChoice(automaticCopy)}>Restore the copy…</Button>}
      />
      {setAside.length > 0 && (
        <Section
          title="Set aside"
          lead="Work that was replaced. Deleting and forgetting do not reach it: delete its folder once you no longer need it."
        >
          <ul className={styles.earlier} aria-label="Set aside">
            {setAside.map(({ folder, copy }) => (
              <li key={folder}>
                <span>
                  {copy ? `As it was on ${describeMoment(copy.savedAt)}` : 'What is left of a damaged database'}
                </span>
                <Button variant="quiet" onClick={show(folder)}>
                  Show
                </Button>
                {copy && <Button onClick={() => setChoice(copy)}>Go back to it…</Button>}
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="Data folder" lead={home} control={<Button onClick={show(home)}>Show</Button>} />
      <ErrorNotice message={error} />
      {choice && <RestoreDialog choice={choice} onClose={() => setChoice(null)} />}
    </>
  )
}
