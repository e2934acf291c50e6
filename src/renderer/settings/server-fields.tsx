import type { ReactElement } from 'react'
import type { Settings, SettingsView } from '@shared/settings'
import { Field } from '../ui/field'
import { Notice } from '../ui/notice'
import styles from './settings.module.css'

interface ServerFieldsProps {
  view: SettingsView
  settings: Settings
  /** Null keeps the saved key; empty removes it. */
  apiKey: string | null
  onChange: (part: Partial<Settings>) => void
  onKeyChange: (apiKey: string | null) => void
}

export function ServerFields({ view, settings, apiKey, onChange, onKeyChange }: ServerFieldsProps): ReactElement {
  const keepsKey = view.hasKey && apiKey === null && settings.baseUrl.trim() === view.settings.baseUrl
  const destination = view.overrides.includes('OPENAI_BASE_URL')
    ? 'the server in OPENAI_BASE_URL'
    : URL.parse(settings.baseUrl)?.host || 'the server'
  const keyHint = keepsKey ? (
    <>
      A key is saved for this address.{' '}
      <button type="button" onClick={() => onKeyChange('')}>
        Remove it
      </button>
    </>
  ) : (
    'Local servers usually need none.'
  )

  return (
    <>
      <div className={styles.fields}>
        <Field
          label="Server address"
          type="url"
          placeholder="http://localhost:11434/v1"
          value={settings.baseUrl}
          onChange={(baseUrl) => onChange({ baseUrl })}
        />
        <Field
          label="Model"
          placeholder="As the server names it"
          value={settings.model}
          onChange={(model) => onChange({ model })}
        />
        <Field
          label="API key"
          type="password"
          placeholder={keepsKey ? 'Type to replace the saved key' : undefined}
          hint={keyHint}
          value={apiKey ?? ''}
          onChange={(typed) => onKeyChange(typed === '' ? null : typed)}
        />
        <Field
          label="Context size"
          inputMode="numeric"
          hint="In tokens. Prompts are fitted to it."
          value={settings.contextTokens || ''}
          onChange={(typed) => onChange({ contextTokens: Number(typed.replace(/\D/g, '')) })}
        />
      </div>
      <Notice tone="info">
        Your questions, the names of your files and passages from them are sent to <strong>{destination}</strong>, and
        nowhere else.
      </Notice>
      {!view.canEncryptKey && (keepsKey || Boolean(apiKey)) && (
        <Notice tone="warning">
          This system has no keyring, so the key is saved unencrypted, guarded only by file permissions. To avoid that,
          set OPENAI_API_KEY instead.
        </Notice>
      )}
    </>
  )
}
