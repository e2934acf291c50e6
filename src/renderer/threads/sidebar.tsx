import { Search, Settings, SquarePen } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { focusComposer } from '../composer/focus'
import { openSettings, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Logo } from '../ui/logo'
import styles from './sidebar.module.css'
import { ThreadList } from './thread-list'
import { openThread } from './threads-store'

export function Sidebar(): ReactElement {
  const [filter, setFilter] = useState('')

  function startResearch(): void {
    openThread(null)
    focusComposer()
  }

  return (
    <div className={styles.sidebar}>
      <header className={styles.brand}>
        <Logo size={20} />
        Footnote
      </header>
      <div className={styles.tools}>
        <Button icon={SquarePen} onClick={startResearch}>
          New research
        </Button>
        <label className={styles.filter}>
          <Search />
          <input
            type="search"
            aria-label="Filter threads"
            placeholder="Filter threads"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        </label>
      </div>
      <nav className={styles.history} aria-label="History">
        <ThreadList filter={filter} />
      </nav>
      <SettingsButton />
    </div>
  )
}

function SettingsButton(): ReactElement {
  const view = useSettings((state) => state.view)
  return (
    <footer className={styles.footer}>
      <button type="button" onClick={openSettings}>
        <Settings />
        Settings
        {view && (
          <span data-problem={view.problem !== null}>
            {view.problem === null ? (view.activeModel ?? 'Quotes only') : 'Needs attention'}
          </span>
        )}
      </button>
    </footer>
  )
}
