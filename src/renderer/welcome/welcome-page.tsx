import { ArrowRight, Folder } from 'lucide-react'
import type { ReactElement } from 'react'
import type { FolderStatus } from '@shared/contract/library'
import { baseNameOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Composer } from '../composer/composer'
import { focusComposer } from '../composer/focus'
import { hasDocuments } from '../composer/scope'
import { useUnsent } from '../composer/unsent-store'
import { describeActivity, research, useFolders } from '../library/library-store'
import { BuiltinRow } from '../models/builtin-list'
import { useAwaitedModel } from '../models/builtins-store'
import { openSettings, useSettings } from '../settings/settings-store'
import { openThread } from '../threads/threads-store'
import { LinkButton } from '../ui/button'
import { Logo } from '../ui/logo'
import { ErrorNotice } from '../ui/notice'
import { FirstRun } from './first-run'
import { useSample, type Sample } from './sample'
import styles from './welcome-page.module.css'

export function WelcomePage(): ReactElement {
  const hasChosen = hasDocuments(useUnsent(null), null)
  const { view, error } = useSettings()
  const awaited = useAwaitedModel()
  const isFirstRun = view !== null && !view.settings.isSetUp && !view.overrides.includes('FOOTNOTE_MODEL')
  return (
    <>
      <div className={styles.page}>
        {/* Which of the two it is depends on the settings, and one must not flash before the other. */}
        <div className={styles.welcome} data-first-run={isFirstRun} hidden={view === null && error === null}>
          <Logo size={36} />
          {isFirstRun ? (
            <>
              <h1>Who should write your reports?</h1>
              <p className={styles.lead}>
                Whichever you choose, every citation opens its exact passage. You can change it in Settings, or just
                drop a folder anywhere and ask.
              </p>
              <FirstRun view={view} />
            </>
          ) : (
            <>
              <h1>What do you want to find out?</h1>
              <p className={styles.lead}>
                {hasChosen ? 'Ask about your documents below.' : 'Drop in files or a folder, or just ask the web.'}{' '}
                Every citation opens the exact passage that it came from.
              </p>
            </>
          )}
          {!isFirstRun && awaited && (
            <div className={styles.download}>
              <BuiltinRow model={awaited} />
              {view?.activeModels.length === 0 && (
                <p>Reports are Quotes only until it is ready. Then it becomes your model.</p>
              )}
            </div>
          )}
          {!hasChosen && <Suggestions />}
          {!isFirstRun && !awaited && <QuotesOnlyHint />}
        </div>
      </div>
      <Composer thread={null} mode={{ kind: 'start' }} />
    </>
  )
}

/** The user's own folders or, until there are any, the sample. */
function Suggestions(): ReactElement | null {
  const sample = useSample()
  const folders = useFolders()
  if (sample.state === 'failed') return <ErrorNotice message={`The sample could not be loaded. ${sample.message}`} />
  if (sample.state === 'loading' || folders.state === 'loading') return null
  const own = (folders.state === 'ready' ? folders.value : []).filter(
    ({ folder, activity }) => folder !== sample.value.folder && activity !== 'unavailable',
  )
  return own.length > 0 ? <OwnFolders folders={own} /> : <SampleQuestions sample={sample.value} />
}

const MOST_FOLDERS = 5

function OwnFolders({ folders }: { folders: FolderStatus[] }): ReactElement {
  function choose(folder: string): void {
    research(folder, null)
    focusComposer()
  }

  return (
    <section className={styles.suggestions} aria-label="Your documents">
      <h2>Ask about your documents</h2>
      <ul>
        {folders.slice(0, MOST_FOLDERS).map((status) => (
          <li key={status.folder}>
            <button type="button" title={status.folder} onClick={() => choose(status.folder)}>
              <Folder />
              <span>{baseNameOf(status.folder)}</span>
              <small>{describeActivity(status)}</small>
            </button>
          </li>
        ))}
      </ul>
    </section>
  )
}

function SampleQuestions({ sample }: { sample: Sample }): ReactElement {
  const { attempt, error } = useAction()

  async function ask(question: string): Promise<void> {
    const started = await call('run', {
      threadId: null,
      question,
      folder: sample.folder,
      files: [],
      skipClarifying: true,
      depth: 'standard',
      reach: { documents: true, web: false, scholarly: false },
    })
    openThread(started.threadId)
  }

  return (
    <section className={styles.suggestions} aria-label="Sample questions">
      <h2>
        Or try the sample <span>{sample.name}</span>
      </h2>
      <ul>
        {sample.questions.map((question) => (
          <li key={question}>
            <button type="button" onClick={() => attempt(() => ask(question))}>
              <span>{question}</span>
              <ArrowRight />
            </button>
          </li>
        ))}
      </ul>
      <ErrorNotice message={error} />
    </section>
  )
}

function QuotesOnlyHint(): ReactElement | null {
  const quotesOnly = useSettings(({ view }) => view?.activeModels.length === 0 && view.problem === null)
  if (!quotesOnly) return null
  return (
    <p className={styles.hint}>
      Reports quote their sources word for word. Nothing leaves this computer unless you search the web.{' '}
      <LinkButton onClick={openSettings}>Connect a model</LinkButton> for written answers.
    </p>
  )
}
