import { UserRound } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './timeline.module.css'

/** Something that the user said or did, among the agents' steps. */
export function UserRow({ words, children }: { words: string; children?: ReactNode }): ReactElement {
  return (
    <li className={styles.step} data-agent="user">
      <span className={styles.badge}>
        <UserRound />
      </span>
      <div>
        <p className={styles.reply}>
          <span className={styles.agent}>You</span> {words}
        </p>
        <div className={styles.detail}>{children}</div>
      </div>
    </li>
  )
}
