import { Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { standingOf, STANDINGS } from '@shared/model-words'
import type { ModelRef, ProviderStatus } from '@shared/providers'
import { Button } from '../ui/button'
import { Menu, type MenuItem } from '../ui/menu'

interface ProviderMenuProps {
  label: string
  providers: ProviderStatus[]
  /** Gets a reference whose model is still to be named. */
  onAdd: (blank: ModelRef) => void
}

export function ProviderMenu({ label, providers, onAdd }: ProviderMenuProps): ReactElement {
  const items = providers.map((status): MenuItem => {
    const standing = standingOf(status)
    return {
      label: status.label,
      note: standing === 'ready' || standing === 'blocked' ? STANDINGS[standing] : undefined,
      run: () => onAdd({ provider: status.id, model: '' }),
    }
  })
  return (
    <Menu groups={[items]} align="end">
      <Button icon={Plus}>{label}</Button>
    </Menu>
  )
}
