import { type LucideIcon, Monitor, Moon, Quote, Server, Sun } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import { type Settings, settingsSchema } from '@shared/settings'
import segments from '../ui/segments.module.css'
import type { SettingsForm } from './form'
import { ServerFields } from './server-fields'
import styles from './settings.module.css'

const THEMES: { theme: Settings['theme']; label: string; icon: LucideIcon }[] = [
  { theme: 'system', label: 'System', icon: Monitor },
  { theme: 'light', label: 'Light', icon: Sun },
  { theme: 'dark', label: 'Dark', icon: Moon },
]

export function GeneralTab({ form }: { form: SettingsForm }): ReactElement {
  const { settings, change } = form
  return (
    <>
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
            <span>The best passages, word for word. No key, and nothing is sent to a model.</span>
          </RadioGroup.Item>
          <RadioGroup.Item value="model">
            <Server />
            <strong>OpenAI-compatible server</strong>
            <span>A model writes a cited answer. It can run on this computer or be hosted.</span>
          </RadioGroup.Item>
        </RadioGroup.Root>
      </section>
      {settings.useModel && <ServerFields form={form} />}
      <section className={styles.inlineSection}>
        <h3>Theme</h3>
        <RadioGroup.Root
          className={segments.segments}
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
    </>
  )
}
