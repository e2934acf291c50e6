import { Check, ChevronDown } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement } from 'react'
import { type Depth, depthSchema, type Reach } from '@shared/depth'
import { LOCAL_ONLY_REASON } from '@shared/model-words'
import { Tooltip } from '../ui/tooltip'
import { DEPTHS } from './depths'
import { REACHES } from './reaches'
import styles from './scope-controls.module.css'

export function DepthMenu({ depth, onChange }: { depth: Depth; onChange: (depth: Depth) => void }): ReactElement {
  const { label, icon: Icon } = DEPTHS[depth]
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className={styles.control} aria-label={`Depth: ${label}`}>
        <Icon />
        {label}
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className={styles.menu} side="top" align="start" sideOffset={6} collisionPadding={8}>
          <DropdownMenu.RadioGroup value={depth} onValueChange={(value) => onChange(depthSchema.parse(value))}>
            {Object.entries(DEPTHS).map(([value, option]) => (
              <DropdownMenu.RadioItem key={value} className={styles.option} value={value}>
                <option.icon />
                <strong>{option.label}</strong>
                <DropdownMenu.ItemIndicator asChild>
                  <Check />
                </DropdownMenu.ItemIndicator>
                <span>{option.meaning}</span>
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface ReachTogglesProps {
  reach: Reach
  hasDocuments: boolean
  isLocalOnly: boolean
  onChange: (part: Partial<Reach>) => void
}

export function ReachToggles({ reach, hasDocuments, isLocalOnly, onChange }: ReachTogglesProps): ReactElement {
  return (
    <fieldset className={styles.toggles} aria-label="Where to look">
      {REACHES.map(({ name, label, meaning, icon: Icon }) => {
        const available = name === 'documents' ? hasDocuments : !isLocalOnly
        const reason = name === 'documents' ? 'Add a folder or files first' : LOCAL_ONLY_REASON
        return (
          <Tooltip key={name} content={available ? meaning : reason}>
            <button
              type="button"
              className={styles.control}
              aria-pressed={reach[name]}
              // Still focusable, so that the tooltip can say why.
              aria-disabled={!available}
              onClick={() => available && onChange({ [name]: !reach[name] })}
            >
              {reach[name] ? <Check /> : <Icon />}
              {label}
            </button>
          </Tooltip>
        )
      })}
    </fieldset>
  )
}
