import type { ComponentProps, ReactElement } from 'react'
import styles from './link-button.module.css'

/** An action within a sentence. */
export function LinkButton(props: Omit<ComponentProps<'button'>, 'className'>): ReactElement {
  return <button type="button" {...props} className={styles.link} />
}
