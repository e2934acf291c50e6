import type { ReactElement } from 'react'
import { OcrLanguageSelect } from '../../library/ocr-language-select'
import {
  CheckerDownload,
  describeChecker,
  describeOffer,
  ModelDownloads,
  useSearchModels,
} from '../../models/search-models'
import { Switch } from '../../ui/field'
import { ErrorNotice, Notice } from '../../ui/notice'
import { Loading } from '../../ui/placeholder'
import { Segments } from '../../ui/segments'
import { Section } from '../fields'
import type { SettingsForm } from '../form'

export function LibraryTab({ form }: { form: SettingsForm }): ReactElement {
  const { settings, change, searchChoice, chooseSearch } = form
  const loaded = useSearchModels()
  if (loaded.state === 'loading') return <Loading label="Loading the search models" />
  if (loaded.state === 'failed') return <ErrorNotice message={loaded.message} />

  const saved = loaded.value
  const { consent, embedder, checking } = { ...saved, ...searchChoice }
  const isSwitching = embedder !== saved.embedder
  const toggle = (
    <Switch
      label="Search by meaning"
      isOn={consent === 'on'}
      disabled={saved.isOverridden}
      onChange={(isOn) => chooseSearch({ consent: isOn ? 'on' : 'off' })}
    />
  )
  const checkerToggle = (
    <Switch
      label="Check claims on this computer"
      isOn={checking === 'on'}
      disabled={saved.isOverridden}
      onChange={(isOn) => chooseSearch({ checking: isOn ? 'on' : 'off' })}
    />
  )
  const languages = (
    <Segments
      label="Languages"
      options={[
        ['english', 'English'],
        ['multilingual', 'Multilingual'],
      ]}
      value={embedder}
      onChange={(chosen) => chooseSearch({ embedder: chosen })}
    />
  )

  return (
    <>
      <Section title="Search by meaning" lead={describeOffer(isSwitching ? null : saved)} control={toggle}>
        <ModelDownloads search={saved} />
        {saved.isOverridden && <Notice tone="warning">FOOTNOTE_LOCAL_MODELS decides whether they are used.</Notice>}
        {settings.localOnly && saved.models.some(({ state }) => state !== 'ready') && (
          <Notice tone="info">Nothing is downloaded while Local only is on.</Notice>
        )}
      </Section>
      <Section
        title="Languages"
        lead="Choose Multilingual if your files or questions are not all in English. It finds passages in another language than the question’s."
        control={languages}
      >
        {isSwitching && (
          <Notice tone="info">
            Every file will be embedded again, by models that may first need downloading. Keyword search serves
            meanwhile.
          </Notice>
        )}
      </Section>
      <Section
        title="Language of scans"
        lead="Changing it has your scans read again. One file can have its own, in the library."
        control={
          <OcrLanguageSelect
            isBare
            unchosen="System language"
            value={settings.ocrLanguage ?? undefined}
            onChange={(language) => change({ ocrLanguage: language ?? null })}
          />
        }
      />
      <Section title="Check claims on this computer" lead={describeChecker(saved.checker)} control={checkerToggle}>
        <CheckerDownload checker={saved.checker} />
      </Section>
    </>
  )
}
