import { useState, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { ENCODINGS } from '@shared/document/encodings'
import { call } from '../../bridge/client'
import { ActionDialog } from '../../ui/action-dialog'
import { Select } from '../../ui/field'
import { OcrLanguageSelect } from '../ocr-language-select'
import styles from './reading-dialog.module.css'

export function hasReadingChoices({ hidden, usesOcr, encoding }: LibraryFile): boolean {
  return hidden.length > 0 || usesOcr || encoding !== null
}

/** Offers only the choices that would change how this file is read. */
export function ReadingDialog({ file, onClose }: { file: LibraryFile; onClose: () => void }): ReactElement {
  const [included, setIncluded] = useState(file.hidden.flatMap(({ name, isIncluded }) => (isIncluded ? name : [])))
  const [encoding, setEncoding] = useState(file.choices.encoding)
  const [ocrLanguage, setOcrLanguage] = useState(file.choices.ocrLanguage)
  const save = (): Promise<unknown> =>
    call('chooseReading', { path: file.path, choices: { included, encoding, ocrLanguage } })

  return (
    <ActionDialog title="Reading options" size="medium" submitLabel="Save" action={save} onClose={onClose}>
      <p>“{file.name}” will be read again with what you choose.</p>
      {file.usesOcr && <OcrLanguageSelect unchosen="As in Settings" value={ocrLanguage} onChange={setOcrLanguage} />}
      {file.encoding !== null && (
        <Select
          label="Encoding"
          hint="Text that was saved by an older Mac program is usually Mac Roman."
          options={[['', 'Automatic'], ...Object.entries(ENCODINGS)]}
          value={encoding ?? ''}
          onChange={(name) => setEncoding(name || undefined)}
        />
      )}
      {file.hidden.length > 0 && (
        <fieldset className={styles.parts}>
          <legend>Hidden content to include. It can then be searched, cited and sent to your model.</legend>
          {file.hidden.map(({ name, label }) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={included.includes(name)}
                onChange={({ target }) =>
                  setIncluded(target.checked ? [...included, name] : included.filter((one) => one !== name))
                }
              />
              <span>{label}</span>
            </label>
          ))}
        </fieldset>
      )}
    </ActionDialog>
  )
}
