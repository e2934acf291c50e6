import type { ReactElement } from 'react'
import { Field } from '../ui/field'
import { Notice } from '../ui/notice'
import { holdsKey, type SettingsForm, wholeNumberOf } from './form'
import { KeyField } from './key-field'
import styles from './settings.module.css'

export function ServerFields({ form }: { form: SettingsForm }): ReactElement {
  const { view, settings, keys, change, changeKey } = form
  // A key is saved for one address, and is never sent to another.
  const isSameServer = settings.baseUrl.trim() === view.settings.baseUrl
  const destination = view.overrides.includes('OPENAI_BASE_URL')
    ? 'the server in OPENAI_BASE_URL'
    : URL.parse(settings.baseUrl)?.host || 'the server'

  return (
    <>
      <div className={styles.fields}>
        <Field
          label="Server address"
          type="url"
          placeholder="http://localhost:11434/v1"
          value={settings.baseUrl}
          onChange={(baseUrl) => change({ baseUrl })}
        />
        <Field
          label="Model"
          placeholder="As the server names it"
          value={settings.model}
          onChange={(model) => change({ model })}
        />
        <KeyField
          label="API key"
          hint="Local servers usually need none."
          isSaved={isSameServer && view.savedKeys.includes('model')}
          typed={keys.model}
          onChange={(typed) => changeKey('model', typed)}
        />
        <Field
          label="Context size"
          inputMode="numeric"
          hint="In tokens. Prompts are fitted to it."
          value={settings.contextTokens || ''}
          onChange={(typed) => change({ contextTokens: wholeNumberOf(typed) })}
        />
      </div>
      <Notice tone="info">
        Your questions, the names of your files and passages from your sources are sent to{' '}
        <strong>{destination}</strong>.
      </Notice>
      {!view.canEncryptKey && (isSameServer ? holdsKey(form, 'model') : Boolean(keys.model)) && (
        <Notice tone="warning">
          This system has no keyring, so the key is saved unencrypted, guarded only by file permissions. To avoid that,
          set OPENAI_API_KEY instead.
        </Notice>
      )}
    </>
  )
}
