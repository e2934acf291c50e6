import type { ReactElement } from 'react'
import { Switch } from '../../ui/field'
import { KeyField, KeyringWarning, Section } from '../fields'
import { holdsKey, type SettingsForm } from '../form'

export function PrivacyTab({ form }: { form: SettingsForm }): ReactElement {
  const { view, settings, keys, change, changeKey } = form

  return (
    <>
      <Section
        title="Local only"
        lead="Nothing leaves this computer. Only the built-in model and model servers on this computer are used: no hosted model, web or scholarly search, download or tracing, and no MCP server elsewhere."
        control={
          <Switch
            label="Local only"
            isOn={settings.localOnly}
            onChange={(localOnly) => change({ localOnly, tracing: settings.tracing && !localOnly })}
          />
        }
      />
      <Section
        title="LangSmith tracing"
        lead="Sends every prompt and reply to your LangSmith account, with your questions and the passages from your sources in them. Footnote has no telemetry of its own."
        control={
          <Switch
            label="LangSmith tracing"
            isOn={settings.tracing}
            disabled={settings.localOnly}
            onChange={(tracing) => change({ tracing })}
          />
        }
      >
        {(settings.tracing || view.savedKeys.includes('langsmith')) && (
          <KeyField
            label="LangSmith key"
            hint="Nothing is traced without one."
            isSaved={view.savedKeys.includes('langsmith')}
            typed={keys.langsmith}
            onChange={(typed) => changeKey('langsmith', typed)}
          />
        )}
        {!view.canEncryptKey && holdsKey(form, 'langsmith') && <KeyringWarning variable={null} />}
      </Section>
    </>
  )
}
