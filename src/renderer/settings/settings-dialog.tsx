import { type LucideIcon, Monitor, Moon, Quote, Server, Sun } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { type ReactElement, useState } from 'react'
import { type Settings, settingsSchema, type SettingsView } from '@shared/settings'
import { useAction } from '../bridge/use-action'
import { Dialog, DialogForm } from '../ui/dialog'
import { Notice } from '../ui/notice'
import { Failure, Loading } from '../ui/placeholder'
import { ServerFields } from './server-fields'
import styles from './settings.module.css'
import { closeSettings, refreshSettings, saveSettings, useSettings } from './settings-store'

const THEMES: { theme: Settings['theme']; label: string; icon: LucideIcon }[] = [
  { theme: 'system', label: 'System', icon: Monitor },
  { theme: 'light', label: 'Light', icon: Sun },
  { theme: 'dark', label: 'Dark', icon: Moon },
]

export function SettingsDialog(): ReactElement {
  const { view, error } = useSettings()
  return (
    <Dialog title="Settings" size="large" onClose={closeSettings}>
      {view !== null && <SettingsForm view={view} />}
      {view === null && error === null && <Loading label="Loading the settings" />}
      {view === null && error !== null && (
        <Failure title="The settings could not be loaded" message={error} onRetry={() => void refreshSettings()} />
      )}
    </Dialog>
  )
}

function SettingsForm({ view }: { view: SettingsView }): ReactElement {
  const [settings, setSettings] = useState(view.settings)
  const [apiKey, setApiKey] = useState<string | null>(null)
  const { attempt, error } = useAction()
  const change = (part: Partial<Settings>): void => setSettings({ ...settings, ...part })

  return (
    <DialogForm
      submitLabel="Save"
      error={error ?? view.problem}
      onSubmit={() => attempt(() => saveSettings({ settings, apiKey }))}
    >
      {view.overrides.length > 0 && (
        <Notice tone="warning">
          Variables override these settings: {view.overrides.join(', ')}. The next run will use{' '}
          <strong>{view.activeModel ?? 'Quotes only'}</strong>.
        </Notice>
      )}
      <section className={styles.section}>
        <h3>Who writes the report</h3>
        <RadioGroup.Root
          className={styles.writers}
          aria-label="Who writes the report"
          value={settings.useModel ? 'model' : 'quotes'}
          onValueChange={(value) => change({ useModel: value === 'model' })}
        >
          <RadioGroup.Item value="quotes">
            <Quote />
            <strong>Quotes only</strong>
            <span>The best passages, word for word. No key, and nothing leaves this computer.</span>
          </RadioGroup.Item>
          <RadioGroup.Item value="model">
            <Server />
            <strong>OpenAI-compatible server</strong>
            <span>A model writes a cited answer. It can run on this computer or be hosted.</span>
          </RadioGroup.Item>
        </RadioGroup.Root>
      </section>
      {settings.useModel && (
        <ServerFields view={view} settings={settings} apiKey={apiKey} onChange={change} onKeyChange={setApiKey} />
      )}
      <section className={styles.inlineSection}>
        <h3>Theme</h3>
        <RadioGroup.Root
          className={styles.themes}
          aria-label="Theme"
          value={settings.theme}
          onValueChange={(value) => change({ theme: settingsSchema.shape.theme.parse(value) })}
        >
          {THEMES.map(({ theme, label, icon: Icon }) => (
            <RadioGroup.Item key={theme} value={theme}>
              <Icon />
              {label}
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
      </section>
    </DialogForm>
  )
}
