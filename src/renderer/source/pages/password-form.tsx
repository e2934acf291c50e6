import { LockKeyhole } from 'lucide-react'
import { useState, type FormEvent, type ReactElement } from 'react'
import { UserError } from '@shared/errors'
import { call } from '../../bridge/client'
import { useAction } from '../../bridge/hooks'
import { Button } from '../../ui/button'
import { Field } from '../../ui/field'
import { ErrorNotice } from '../../ui/notice'
import { rememberPassword, usePages } from './pages-store'
import styles from './pages.module.css'

export function PasswordForm({ snapshotId }: { snapshotId: string }): ReactElement {
  const [password, setPassword] = useState('')
  const { attempt, error } = useAction()

  function submit(event: FormEvent): void {
    event.preventDefault()
    attempt(async () => {
      if (password === '') throw new UserError('Type the password first.')
      if ((await call('getPageSizes', { snapshotId, password })) === null)
        throw new UserError('That is not the password.')
      rememberPassword(snapshotId, password)
    })
  }

  return (
    <form className={styles.password} onSubmit={submit}>
      <h3>
        <LockKeyhole />
        This PDF’s pages are locked
      </h3>
      <Field
        label="Password"
        type="password"
        maxLength={1000}
        hint="It is forgotten when you close Footnote."
        value={password}
        onChange={setPassword}
      />
      <ErrorNotice message={error} />
      <div>
        <Button type="submit" variant="primary">
          Show the pages
        </Button>
        <Button onClick={() => usePages.setState({ prefersText: true })}>Read the text instead</Button>
      </div>
    </form>
  )
}
