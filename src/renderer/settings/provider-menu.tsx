import { Plus } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { STANDINGS } from '@shared/contract/model-words'
import { namedServerSchema, type ModelRef, type ProviderStatus } from '@shared/contract/providers'
import { providersOf } from '../models/provider'
import { Button } from '../ui/button'
import { Field } from '../ui/field'
import { Menu, type MenuItem } from '../ui/menu'
import type { SettingsForm } from './form'
import styles from './settings.module.css'

interface AddModelProps {
  form: SettingsForm
  /** Gets a reference whose model is still to be named. */
  onAdd: (blank: ModelRef) => void
}

/** The menu of providers, and the card that names another server once that has been chosen from it. */
export function useProviderMenu(
  label: string,
  props: AddModelProps,
): { menu: ReactElement; naming: ReactElement | null } {
  const [isNaming, setIsNaming] = useState(false)
  const itemsOf = (isHosted: boolean): MenuItem[] =>
    providersOf(props.form)
      .filter(({ kind }) => (kind === 'hosted') === isHosted)
      .map((status) => ({
        label: status.label,
        note: noteOn(status),
        run: () => props.onAdd({ provider: status.id, model: '' }),
      }))
  const another = { label: 'Another compatible server…', run: () => setIsNaming(true) }
  return {
    menu: (
      <Menu groups={[itemsOf(true), itemsOf(false), [another]]} align="end">
        <Button icon={Plus}>{label}</Button>
      </Menu>
    ),
    naming: isNaming ? <NewServer {...props} onEnd={() => setIsNaming(false)} /> : null,
  }
}

/** A compatible server shows where it is, since each model that is added to it shares that address. */
function noteOn({ id, address, state }: ProviderStatus): string | undefined {
  if (state === 'ready' || state === 'blocked') return STANDINGS[state]
  return id.startsWith('compatible') ? URL.parse(address ?? '')?.host : undefined
}

function NewServer({ form, onAdd, onEnd }: AddModelProps & { onEnd: () => void }): ReactElement {
  const [typed, setTyped] = useState('')
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_.]+/g, '-')
  const id = namedServerSchema.safeParse(`compatible/${name}`).data
  const isTaken = providersOf(form).some((status) => status.id === id)

  function add(): void {
    if (id === undefined || isTaken) return
    form.change({ addresses: { ...form.settings.addresses, [id]: '' } })
    onAdd({ provider: id, model: '' })
    onEnd()
  }

  return (
    <section className={styles.card} aria-label="Another compatible server">
      <div className={styles.naming}>
        <Field
          label="Name of the server"
          autoFocus
          placeholder="Such as lab or together"
          hint={
            isTaken
              ? 'A server has this name already.'
              : 'Letters a–z, digits and hyphens. It gets its own address and key.'
          }
          value={typed}
          onChange={setTyped}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return
            // Enter would otherwise save the dialog.
            event.preventDefault()
            add()
          }}
        />
        <Button disabled={id === undefined || isTaken} onClick={add}>
          Add
        </Button>
        <Button variant="quiet" onClick={onEnd}>
          Cancel
        </Button>
      </div>
    </section>
  )
}
