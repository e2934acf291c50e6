import { Tabs } from 'radix-ui'
import { type ReactElement, useState } from 'react'
import type { SettingsView } from '@shared/settings'
import { useAction } from '../bridge/use-action'
import { Dialog, DialogForm } from '../ui/dialog'
import { Notice } from '../ui/notice'
import { Failure, Loading } from '../ui/placeholder'
import segments from '../ui/segments.module.css'
import type { SettingsForm } from './form'
import { GeneralTab } from './general-tab'
import { ResearchTab } from './research-tab'
import { SearchTab } from './search-tab'
import styles from './settings.module.css'
import { closeSettings, refreshSettings, saveSettings, useSettings } from './settings-store'

const TABS = { General: GeneralTab, Search: SearchTab, Research: ResearchTab }

export function SettingsDialog(): ReactElement {
  const { view, error } = useSettings()
  return (
    <Dialog title="Settings" size="large" onClose={closeSettings}>
      {view !== null && <SettingsTabs view={view} />}
      {view === null && error === null && <Loading label="Loading the settings" />}
      {view === null && error !== null && (
        <Failure title="The settings could not be loaded" message={error} onRetry={() => void refreshSettings()} />
      )}
    </Dialog>
  )
}

function SettingsTabs({ view }: { view: SettingsView }): ReactElement {
  const [settings, setSettings] = useState(view.settings)
  const [keys, setKeys] = useState<SettingsForm['keys']>({})
  const { attempt, error } = useAction()
  const form: SettingsForm = {
    view,
    settings,
    keys,
    change: (part) => setSettings({ ...settings, ...part }),
    changeKey(name, typed) {
      const { [name]: _replaced, ...others } = keys
      setKeys(typed === undefined ? others : { ...others, [name]: typed })
    },
  }

  return (
    <DialogForm
      submitLabel="Save"
      error={error ?? view.problem}
      onSubmit={() => attempt(() => saveSettings({ settings, keys }))}
    >
      <Tabs.Root className={styles.stack} defaultValue="General">
        <Tabs.List className={segments.segments} aria-label="Settings">
          {Object.keys(TABS).map((name) => (
            <Tabs.Trigger key={name} value={name}>
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {Object.entries(TABS).map(([name, Tab]) => (
          <Tabs.Content key={name} className={styles.stack} value={name} tabIndex={undefined}>
            <Tab form={form} />
          </Tabs.Content>
        ))}
      </Tabs.Root>
      {view.overrides.length > 0 && (
        <Notice tone="warning">
          Variables override these settings: {view.overrides.join(', ')}. The next run will use{' '}
          <strong>{view.activeModel ?? 'Quotes only'}</strong>.
        </Notice>
      )}
    </DialogForm>
  )
}
