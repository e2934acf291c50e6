import { useState, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { call } from '../../bridge/client'
import { useAction } from '../../bridge/hooks'
import { Dialog, DialogForm } from '../../ui/dialog'
import styles from './hidden-dialog.module.css'

export function HiddenDialog({ file, onClose }: { file: LibraryFile; onClose: () => void }): ReactElement {
  const [names, setNames] = useState(file.hidden.flatMap(({ name, isIncluded }) => (isIncluded ? name : [])))
  const { attempt, error } = useAction()
  const save = (): Promise<void> => call('includeHiddenParts', { path: file.path, names }).then(onClose)

  return (
    <Dialog title="Hidden content" size="medium" onClose={onClose}>
      <DialogForm submitLabel="Save" error={error} onSubmit={() => attempt(save)}>
        <fieldset className={styles.parts}>
          <legend>
            Choose what to include of “{file.name}”. It can then be searched, cited and sent to your model.
          </legend>
          {file.hidden.map(({ name, label }) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={names.includes(name)}
                onChange={({ target }) =>
                  setNames(target.checked ? [...names, name] : names.filter((one) => one !== name))
                }
              />
              <span>{label}</span>
            </label>
          ))}
        </fieldset>
      </DialogForm>
    </Dialog>
  )
}
