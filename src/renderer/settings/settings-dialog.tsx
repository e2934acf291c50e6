import { Tabs } from 'radix-ui'
import { useEffect, useState, type ReactElement } from 'react'
import { modelNameOf } from '@shared/contract/model-words'
import { type Settings, type SettingsView } from '@shared/contract/settings'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Dialog, DialogForm } from '../ui/dialog'
import { Notice } from '../ui/notice'
import { Failure, Loading } from '../ui/placeholder'
import { Segments } from '../ui/segments'
import { Section } from './fields'
import { discardDraft, formOf, NO_EDITS, useDraft, useHasUnsaved, type SettingsForm } from './form'
import { closeSettings, refreshSettings, saveSettings, useSettings } from './settings-store'
import styles from './settings.module.css'
import { AssistantsTab } from './tabs/assistants-tab'
import { CostTab } from './tabs/cost-tab'
import { DataTab } from './tabs/data-tab'
import { LibraryTab } from './tabs/library-tab'
import { ModelsTab } from './tabs/models-tab'
import { PrivacyTab } from './tabs/privacy-tab'
import { ProvidersTab } from './tabs/providers-tab'
import { ResearchTab } from './tabs/research-tab'
import { SearchTab } from './tabs/search-tab'
import { ToolsTab } from './tabs/tools-tab'

const THEMES: [Settings['theme'], string][] = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
]

function AppearanceTab({ form: { settings, change } }: { form: SettingsForm }): ReactElement {
  const themes = (
    <Segments label="Theme" options={THEMES} value={settings.theme} onChange={(theme) => change({ theme })} />
  )
  return <Section title="Theme" lead="It changes when you save." control={themes} />
}

const TABS = {
  Models: ModelsTab,
  Providers: ProvidersTab,
  Cost: CostTab,
  Research: ResearchTab,
  Library: LibraryTab,
  Web: SearchTab,
  Tools: ToolsTab,
  Assistants: AssistantsTab,
  Privacy: PrivacyTab,
  Data: DataTab,
  Appearance: AppearanceTab,
}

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
  const draft = useDraft()
  const form = formOf(view, draft, useDraft.setState)
  const hasUnsaved = useHasUnsaved(view.settings)
  // With nothing to go back to, it opens on the models, where a paused run's way out is.
  const [tab, setTab] = useState(hasUnsaved ? draft.tab : 'Models')
  useEffect(() => useDraft.setState({ tab }), [tab])
  const { attempt, error } = useAction()
  // Choosing a model here answers the first-run screen too.
  const settings = { ...form.settings, isSetUp: form.settings.isSetUp || form.settings.models.length > 0 }

  async function save(): Promise<void> {
    // The settings go first, since Local only decides whether anything may be downloaded.
    await saveSettings({ settings, keys: form.keys })
    if (form.searchChoice) await call('chooseSearchModels', form.searchChoice)
    useDraft.setState({ ...NO_EDITS, amounts: {} })
    // What was saved may be unable to start a run, and then the dialog stays open to show why.
    if (useSettings.getState().view?.problem === null) closeSettings()
  }

  return (
    <DialogForm
      submitLabel="Save"
      error={error ?? view.problem}
      onSubmit={() => attempt(save)}
      onDiscard={hasUnsaved ? discardDraft : undefined}
    >
      <Tabs.Root className={styles.panes} orientation="vertical" value={tab} onValueChange={setTab}>
        <Tabs.List className={styles.tabs} aria-label="Settings">
          {Object.keys(TABS).map((name) => (
            <Tabs.Trigger key={name} value={name}>
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <div key={tab} className={styles.pane}>
          {Object.entries(TABS).map(([name, Tab]) => (
            <Tabs.Content key={name} className={styles.stack} value={name} tabIndex={undefined}>
              <Tab form={form} />
            </Tabs.Content>
          ))}
          {view.overrides.length > 0 && (
            <Notice tone="warning">
              Variables override these settings: {view.overrides.join(', ')}.
              {view.overrides.includes('FOOTNOTE_MODEL') && view.problem === null && (
                <>
                  {' '}
                  The next run will use{' '}
                  <strong>{view.activeModels.map(modelNameOf).join(', then ') || 'Quotes only'}</strong>.
                </>
              )}
            </Notice>
          )}
        </div>
      </Tabs.Root>
    </DialogForm>
  )
}
