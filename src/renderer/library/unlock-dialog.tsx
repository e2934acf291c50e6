import { useState, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { UserError } from '@shared/errors'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field } from '../ui/field'

export function UnlockDialog({ file, onClose }: { file: LibraryFile; onClose: () => void }): ReactElement {
  const [password, setPassword] = useState('')
  const { attempt, busy, error } = useAction()

  async function unlock(): Promise<void> {
    if (password === '') throw new UserError('Type the password first.')
    await call('unlockFile', { path: file.path, password })
    onClose()
  }

  return (
    <Dialog title="Unlock this file" size="small" onClose={onClose}>
      <DialogForm submitLabel={busy ? 'Reading…' : 'Unlock'} error={error} onSubmit={() => attempt(unlock)}>
        <p>“{file.name}” is protected by a password.</p>
        <Field
          label="Password"
          type="password"
          hint="The password is not kept. The file’s text is saved, unencrypted, on this computer."
          value={password}
          onChange={setPassword}
        />
      </DialogForm>
    </Dialog>
  )
}
