import { Monitor, Moon, Sun, type LucideIcon } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import { settingsSchema, type Settings } from '@shared/contract/settings'
import segments from '../ui/segments.module.css'
import type { SettingsForm } from './form'
import { Section } from './section'

const THEMES: { theme: Settings['theme']; label: string; icon: LucideIcon }[] = [
  { theme: 'system', label: 'System', icon: Monitor },
  { theme: 'light', label: 'Light', icon: Sun },
  { theme: 'dark', label: 'Dark', icon: Moon },
]

export function AppearanceTab({ form: { settings, change } }: { form: SettingsForm }): ReactElement {
  const themes = (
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
  )
  return <Section title="Theme" lead="It changes when you save." control={themes} />
}
