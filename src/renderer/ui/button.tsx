import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import styles from './button.module.css'
import linkButtonStyles from './link-button.module.css'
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
  /** The key that does the same. */
  shortcut?: string
}

export function IconButton({ label, shortcut, ...rest }: IconButtonProps): ReactElement {
  return (
    <Tooltip content={shortcut === undefined ? label : `${label} (${shortcut})`}>
      <Button variant="quiet" aria-label={label} aria-keyshortcuts={shortcut} {...rest} />
    </Tooltip>
  )
}

/** An action within a sentence. */
export function LinkButton(props: Omit<ComponentProps<'button'>, 'className'>): ReactElement {
  return <button type="button" {...props} className={linkButtonStyles.link} />
}
