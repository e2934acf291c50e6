import { Plus } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement } from 'react'
import { standingOf, STANDINGS } from '@shared/model-words'
import type { ModelRef, ProviderStatus } from '@shared/providers'
import { Button } from '../ui/button'
import styles from './settings.module.css'

interface ProviderMenuProps {
  label: string
  providers: ProviderStatus[]
  /** Gets a reference whose model is still to be named. */
  onAdd: (blank: ModelRef) => void
}

export function ProviderMenu({ label, providers, onAdd }: ProviderMenuProps): ReactElement {
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger asChild>
        <Button icon={Plus}>{label}</Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className={styles.menu} align="end" sideOffset={4} collisionPadding={8}>
          {providers.map((status) => (
            <DropdownMenu.Item key={status.id} onSelect={() => onAdd({ provider: status.id, model: '' })}>
              {status.label}{' '}
              {['ready', 'blocked'].includes(standingOf(status)) && <span>{STANDINGS[standingOf(status)]}</span>}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
