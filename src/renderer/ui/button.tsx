import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import styles from './button.module.css'
import { Tooltip } from './tooltip'

interface ButtonProps extends Omit<ComponentProps<'button'>, 'className'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger'
  icon?: LucideIcon
}

export function Button({ variant = 'secondary', icon: Icon, children, ...rest }: ButtonProps): ReactElement {
  return (
    <button type="button" {...rest} className={styles.button} data-variant={variant} data-square={!children}>
      {Icon && <Icon />}
      {children}
    </button>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon
  label: string
}

export function IconButton({ label, ...rest }: IconButtonProps): ReactElement {
  return (
    <Tooltip content={label}>
      <Button variant="quiet" aria-label={label} {...rest} />
    </Tooltip>
  )
}
