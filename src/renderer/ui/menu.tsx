import { Check, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { Fragment, type ReactElement, useRef } from 'react'
import styles from './menu.module.css'

export interface MenuItem {
  label: string
  icon?: LucideIcon
  /** Follows the label, quietly. */
  note?: string
  /** A second line, which says what the item does or why it is disabled. */
  meaning?: string
  /** Makes it one of a choice. */
  isChosen?: boolean
  /** Makes it a switch. */
  isOn?: boolean
  isDisabled?: boolean
  run: () => void
}

interface MenuProps {
  /** A line stands between groups. Whatever is `false` is left out. */
  groups: (MenuItem | false)[][]
  align?: 'start' | 'end'
  /** The button that opens it. */
  children: ReactElement
}

export function Menu({ groups, align = 'start', children }: MenuProps): ReactElement {
  const chosen = useRef<MenuItem | null>(null)
  const shown = groups.map((group) => group.filter((item) => item !== false)).filter((group) => group.length > 0)

  // Run once the menu has given the focus back, so that a dialog returns it to the same button.
  function runChosen(): void {
    if (chosen.current !== null) queueMicrotask(chosen.current.run)
    chosen.current = null
  }

  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={styles.menu}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={runChosen}
        >
          {shown.map((group, groupIndex) => (
            <Fragment key={groupIndex}>
              {groupIndex > 0 && <DropdownMenu.Separator />}
              {group.map((item, index) => (
                <Item key={index} item={item} onSelect={() => (chosen.current = item)} />
              ))}
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

function Item({ item, onSelect }: { item: MenuItem; onSelect: () => void }): ReactElement {
  const { label, icon: Icon, note, meaning, isChosen, isOn, isDisabled } = item
  const isChecked = isOn ?? isChosen
  const role = isOn === undefined ? 'menuitemradio' : 'menuitemcheckbox'
  return (
    <DropdownMenu.Item
      className={meaning ? styles.explained : styles.item}
      textValue={label}
      disabled={isDisabled}
      onSelect={onSelect}
      {...(isChecked !== undefined && { role, 'aria-checked': isChecked })}
    >
      {isChecked === undefined || meaning ? Icon && <Icon /> : <Check />}
      <span>{label}</span>
      {note && <small>{note}</small>}
      {meaning && isChecked && <Check />}
      {meaning && <p>{meaning}</p>}
    </DropdownMenu.Item>
  )
}
