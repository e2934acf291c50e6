import { Search } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import styles from './search-box.module.css'

export function SearchBox(props: ComponentProps<'input'>): ReactElement {
  return (
    <label className={styles.box}>
      <Search />
      <input type="search" dir="auto" {...props} />
    </label>
  )
}
