import type { ReactElement } from 'react'
import { SEARCH_KEYS } from '@shared/contract/search-keys'
import { Field } from '../../ui/field'
import { Notice } from '../../ui/notice'
import { KeyField, KeyringWarning } from '../fields'
import { holdsKey, type SettingsForm } from '../form'
import styles from '../settings.module.css'

export function SearchTab({ form }: { form: SettingsForm }): ReactElement {
  const { view, settings, keys, change, changeKey } = form
  return (
    <>
      <p className={styles.lead}>
        Web search needs no key: it uses Tavily, DuckDuckGo and Wikipedia by default. These are for when you need more.
      </p>
      <div className={styles.fields}>
        {SEARCH_KEYS.map(({ name, label, hint }) => (
          <KeyField
            key={name}
            label={label}
            hint={hint}
            isSaved={view.savedKeys.includes(name)}
            typed={keys[name]}
            onChange={(typed) => changeKey(name, typed)}
          />
        ))}
      </div>
      <Field
        label="SearXNG address"
        type="url"
        placeholder="http://localhost:8080"
        hint="Optional. A server of your own, with its JSON format turned on. It replaces the default engines. A login in the address is saved as a key, and not shown again."
        value={settings.searxngUrl}
        onChange={(searxngUrl) => change({ searxngUrl })}
      />
      <Notice tone="info">
        Queries go to search engines, and pages are fetched, only while Web or Scholarly is on. Your documents inform
        those queries only if you allow it on the brief.
      </Notice>
      {!view.canEncryptKey && SEARCH_KEYS.some(({ name }) => holdsKey(form, name)) && (
        <KeyringWarning variable={SEARCH_KEYS.map(({ variable }) => variable).join(' or ')} />
      )}
    </>
  )
}
