import { useState, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { countOf } from '@shared/format/words'
import { call } from '../../bridge/client'
import { ActionDialog } from '../../ui/action-dialog'
import { Chip } from '../../ui/chip'
import { Field } from '../../ui/field'
import { FACETS, tally } from './arrange'
import styles from './controls.module.css'

const MOST_OFFERED = 30

interface TagsDialogProps {
  projectId: string | null
  files: LibraryFile[]
  /** Their tags are offered. */
  all: LibraryFile[]
  onClose: () => void
}

/** A tag that only some of the files have stays as it is, unless it is pressed. */
export function TagsDialog({ projectId, files, all, onClose }: TagsDialogProps): ReactElement {
  const [typed, setTyped] = useState('')
  const [changes, setChanges] = useState(new Map<string, boolean>())
  const own = tally(files, FACETS.tag.valuesOf)
  const known = [...tally(all, FACETS.tag.valuesOf)].toSorted(([, a], [, b]) => b - a).map(([tag]) => tag)

  async function save(): Promise<void> {
    const added = typed.split(',').flatMap((part) => part.trim() || [])
    const spelt = added.map((tag) => known.find((other) => other.toLowerCase() === tag.toLowerCase()) ?? tag)
    const turned = (isOn: boolean): string[] => [...changes.keys()].filter((tag) => changes.get(tag) === isOn)
    const paths = files.map(({ path }) => path)
    await call('tagDocuments', { projectId, paths, add: [...turned(true), ...spelt], remove: turned(false) })
  }

  return (
    <ActionDialog
      title={`Tag ${files.length === 1 ? 'this file' : countOf(files.length, 'file')}`}
      size="small"
      submitLabel="Save"
      action={save}
      onClose={onClose}
    >
      <Field
        label="New tags"
        dir="auto"
        hint={`With a comma between them. They show only in ${projectId === null ? 'the library' : 'this project'}.`}
        value={typed}
        onChange={setTyped}
      />
      {known.length > 0 && (
        <fieldset className={styles.chips} aria-label="Tags in use">
          <p className={styles.legend}>Press a tag to put it on or take it off.</p>
          {[...new Set([...own.keys(), ...known.slice(0, MOST_OFFERED)])].map((tag) => {
            const count = own.get(tag) ?? 0
            const isOn = changes.get(tag) ?? count === files.length
            return (
              <Chip key={tag} isPressed={isOn} onClick={() => setChanges(new Map(changes).set(tag, !isOn))}>
                {tag} {!changes.has(tag) && !isOn && count > 0 && <span>{`${count} of ${files.length}`}</span>}
              </Chip>
            )
          })}
        </fieldset>
      )}
    </ActionDialog>
  )
}
