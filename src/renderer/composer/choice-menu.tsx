import { Check, ChevronDown, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { Fragment, type ReactElement, useRef } from 'react'
import menu from '../ui/menu.module.css'
import styles from './scope-controls.module.css'

export interface Choice<Value> {
  value: Value
  label: string
  meaning: string
  icon: LucideIcon
  isDisabled?: boolean
}

interface ChoiceMenuProps<Value> {
  name: string
  value: Value
  /** A line stands between groups. */
  groups: Choice<Value>[][]
  onChange: (value: Value) => void
  /** Takes the focus after a choice, in place of the menu's button. */
  onChosen?: () => void
}

/** One of a few choices, each of which says what it means. */
export function ChoiceMenu<Value extends string>({
  name,
  value,
  groups,
  onChange,
  onChosen,
}: ChoiceMenuProps<Value>): ReactElement {
  const hasChosen = useRef(false)
  const current = groups.flat().find((choice) => choice.value === value)

  function choose(chosen: Value): void {
    hasChosen.current = true
    onChange(chosen)
  }

  function passFocus(event: Event): void {
    if (hasChosen.current && onChosen) {
      event.preventDefault()
      onChosen()
    }
    hasChosen.current = false
  }

  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className={styles.control} aria-label={`${name}: ${current?.label}`}>
        {current && <current.icon />}
        {current?.label}
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={menu.menu}
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={passFocus}
        >
          {groups.map((group, index) => (
            <Fragment key={index}>
              {index > 0 && group.length > 0 && <DropdownMenu.Separator />}
              <DropdownMenu.RadioGroup value={value}>
                {group.map((choice) => (
                  <DropdownMenu.RadioItem
                    key={choice.value}
                    className={styles.option}
                    value={choice.value}
                    disabled={choice.isDisabled}
                    onSelect={() => choose(choice.value)}
                  >
                    <choice.icon />
                    <strong>{choice.label}</strong>
                    <DropdownMenu.ItemIndicator asChild>
                      <Check />
                    </DropdownMenu.ItemIndicator>
                    <span>{choice.meaning}</span>
                  </DropdownMenu.RadioItem>
                ))}
              </DropdownMenu.RadioGroup>
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
