import { ArrowRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Composer } from '../composer/composer'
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
  const sample = useSample()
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
                Research the web, your own documents, or both. Choose a folder or drop files anywhere to add them. Every
                citation in the report opens the exact passage that it came from.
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
          {sample.state === 'ready' && <Suggestions sample={sample.value} />}
          {sample.state === 'failed' && <ErrorNotice message={`The sample could not be loaded. ${sample.message}`} />}
          {!isFirstRun && !awaited && <QuotesOnlyHint />}
        </div>
      </div>
      <Composer thread={null} mode={{ kind: 'start' }} />
    </>
  )
}

function Suggestions({ sample }: { sample: Sample }): ReactElement {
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
              {question}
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
      Reports quote their sources word for word. With Web and Scholarly off, nothing leaves this computer.{' '}
      <LinkButton onClick={openSettings}>Connect a model</LinkButton> for written answers.
    </p>
  )
}
