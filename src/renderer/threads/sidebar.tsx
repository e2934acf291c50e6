import { Search, Settings, SquarePen } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { modelNameOf } from '@shared/model-words'
import type { BuiltinModel } from '@shared/providers'
import type { SettingsView } from '@shared/settings'
import { focusComposer } from '../composer/focus'
import { LibraryEntry } from '../library/library-entry'
import { useAwaitedModel } from '../models/builtins-store'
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
        <LibraryEntry />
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
  const awaited = useAwaitedModel()
  return (
    <footer className={styles.footer}>
      <button type="button" onClick={openSettings}>
        <Settings />
        Settings
        {view && (
          <span data-problem={view.problem !== null || Boolean(awaited?.problem)}>{describeWriter(view, awaited)}</span>
        )}
      </button>
    </footer>
  )
}

function describeWriter({ problem, activeModels: [first] }: SettingsView, awaited: BuiltinModel | null): string {
  if (problem !== null) return 'Needs attention'
  if (first) return modelNameOf(first)
  if (awaited?.state === 'downloading')
    return `Downloading ${Math.floor((100 * awaited.receivedBytes) / awaited.bytes)}%`
  return awaited?.problem ? 'Needs attention' : 'Quotes only'
}
