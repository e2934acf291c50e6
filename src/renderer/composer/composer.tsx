import { ArrowUp, FastForward, Plus, Ruler, Square } from 'lucide-react'
import { useEffect, type KeyboardEvent, type ReactElement } from 'react'
import { ARTICLE_WORDS, articleLengthSchema, DEFAULT_ARTICLE } from '@shared/article/kind'
import { LOCAL_ONLY_REASON } from '@shared/contract/model-words'
import type { Thread } from '@shared/contract/threads'
import { KINDS } from '@shared/runs/tasks'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { useProject } from '../projects/projects-store'
import { useSettings } from '../settings/settings-store'
import { unsentKeyOf, useThreads } from '../threads/threads-store'
import { Button, IconButton, LinkButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { Tooltip } from '../ui/tooltip'
import styles from './composer.module.css'
import { DropOverlay } from './drop-overlay'
import { COMPOSER_ID, offerFocus, readyComposer, SEND_ID } from './focus'
import { DROP_TITLE, type IntentRules } from './intent-rules'
import { intentBehind, intentOf, INTENTS } from './intents'
import { TextWithMentions } from './mentions'
import { ChoiceMenu, IntentMenu, ScopeMenu } from './menus'
import type { ComposerMode } from './mode'
import { CheckerNote, FolderNote } from './notes'
import { attachedTo, hasDocuments, pickOf, scopeWithin } from './scope'
import { resumeWithMessage, sendQuestion, sendSteering, sendTypedReply } from './send'
import { addDropped, SourceButtons, UnsentSources } from './sources'
import { changeUnsent, useUnsent, type Unsent } from './unsent-store'

interface ComposerProps {
  thread: Thread | null
  mode: ComposerMode
  /** Takes dropped files in the question's place, unless the intent has a use of its own for them. */
  drop?: { title: string; add: (files: File[]) => Promise<void> }
}

export function Composer({ thread, mode, drop }: ComposerProps): ReactElement {
  const threadId = unsentKeyOf(thread)
  const project = useProject(useThreads((state) => (thread ? thread.projectId : state.openProjectId)))
  const unsent = useUnsent(threadId)
  const { text, folder } = unsent
  const searched = thread?.folder ?? folder
  const isLocalOnly = useSettings(({ view }) => view?.settings.localOnly ?? false)
  const isWithoutModel = useSettings(({ view }) => view?.activeModels.length === 0)
  const intent = mode.kind === 'start' || mode.kind === 'answering' ? intentOf(unsent, thread) : null
  const rules = intent && INTENTS[intent]
  const { takes = [], looks = 'anywhere' } = rules ?? {}
  const scope = scopeWithin(isLocalOnly ? 'documents' : looks, unsent, thread, project)
  const takesSources = takes.includes('sources')
  const offersMentions = takesSources && looks !== 'links'
  const alternative = rules?.alternative?.(unsent)
  const work = KINDS[thread?.task.kind ?? 'research']
  const isApproving = mode.kind === 'approving'
  const isResearching = thread !== null && intentBehind(thread.task) !== 'publish'
  const takenDrop = rules?.dropTitle === DROP_TITLE ? drop : undefined
  const { attempt, error, clearError } = useAction()
  const { field, placeholder } = wordsFor(mode, rules, thread)

  useEffect(() => {
    if (!isApproving) offerFocus()
  }, [isApproving])

  function send(): void {
    if (mode.kind === 'start' && intent) attempt(() => sendQuestion(thread, intent, scope))
    if (mode.kind === 'running') attempt(() => sendSteering(mode.threadId, mode.runId))
    if (mode.kind === 'stopped') attempt(() => resumeWithMessage(mode.threadId, mode.runId))
    if (mode.kind === 'reply') attempt(() => sendTypedReply(mode.threadId, mode.runId, mode.prompt))
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    send()
  }

  function change(part: Partial<Unsent>): void {
    clearError()
    changeUnsent(threadId, part)
  }

  return (
    <section className={styles.composer} aria-label="Composer">
      <ErrorNotice message={error} />
      {mode.kind === 'start' && mode.stopped && (
        <p className={styles.folderNote}>
          Once you send a new question, the stopped {work.noun} cannot be resumed.
          {work.takesSteering && (
            <LinkButton onClick={() => change({ intent: null })}>Resume it with a message</LinkButton>
          )}
        </p>
      )}
      {takesSources && scope.reach.documents && searched !== null && (
        <FolderNote key={searched} folder={searched} picked={pickOf(unsent, thread)} />
      )}
      {rules?.wantsChecker && isWithoutModel && (
        <CheckerNote key={intent} thread={thread} isWanted={rules.wantsChecker} />
      )}
      <div className={styles.box} data-compact={thread !== null} data-one-row={intent === null}>
        <UnsentSources thread={thread} held={!takesSources} />
        {isApproving ? (
          <p>Allow or decline the tool call to go on.</p>
        ) : (
          <TextWithMentions
            folder={offersMentions ? searched : null}
            projectId={offersMentions ? (project?.projectId ?? null) : null}
            id={COMPOSER_ID}
            dir="auto"
            aria-label={field}
            placeholder={placeholder}
            value={text}
            onChange={(typed) => change({ text: typed })}
            onKeyDown={sendOnEnter}
          />
        )}
        {takes.includes('commission') && (
          <ArticleFields
            commission={unsent.commission}
            onChange={(commission) => change({ commission })}
            onEnter={send}
          />
        )}
        <div className={styles.tools}>
          {takesSources && (
            <SourceButtons
              thread={thread}
              isInProject={project !== null}
              hasFolder={folder !== null}
              attempt={attempt}
            />
          )}
          <div className={styles.end}>
            {intent && <IntentMenu intent={intent} thread={thread} onChange={(chosen) => change({ intent: chosen })} />}
            {rules && (
              <ScopeMenu
                rules={rules}
                scope={scope}
                hasDocuments={hasDocuments(unsent, attachedTo(thread, project))}
                isLocalOnly={isLocalOnly}
                onDepth={(depth) => change({ depth })}
                onReach={(part) => change({ reach: { ...unsent.reach, ...part } })}
              />
            )}
            {mode.kind === 'running' && isResearching && (
              <Tooltip content="End the research, and write from what has been found so far">
                <Button
                  variant="quiet"
                  icon={FastForward}
                  disabled={mode.isHurried}
                  onClick={() => attempt(() => call('writeNow', { runId: mode.runId }))}
                >
                  {mode.isHurried ? 'Finishing…' : 'Write it now'}
                </Button>
              </Tooltip>
            )}
            {mode.kind === 'stopped' && (
              <Button variant="quiet" icon={Plus} onClick={() => readyComposer(threadId, intentOf(unsent, thread))}>
                New question
              </Button>
            )}
            {mode.kind !== 'start' && mode.kind !== 'reply' && mode.kind !== 'stopped' && (
              <Button icon={Square} onClick={() => attempt(() => call('cancel', { runId: mode.runId }))}>
                Stop
              </Button>
            )}
            {mode.kind !== 'answering' && !isApproving && (
              <IconButton
                id={SEND_ID}
                icon={ArrowUp}
                label={mode.kind === 'stopped' ? 'Resume with this message' : 'Send'}
                variant={text.trim() || rules?.isReady?.(unsent) ? 'primary' : 'secondary'}
                onClick={send}
              />
            )}
          </div>
        </div>
      </div>
      <p className={styles.reach} aria-live="polite">
        {takesSources && (isLocalOnly ? LOCAL_ONLY_REASON : rules?.explain(scope.reach, unsent))}{' '}
        {alternative && (
          <LinkButton onClick={() => changeUnsent(threadId, alternative.change)}>{alternative.label}</LinkButton>
        )}
      </p>
      <DropOverlay
        title={takenDrop?.title ?? rules?.dropTitle ?? DROP_TITLE}
        onDrop={(files) => attempt(() => takenDrop?.add(files) ?? addDropped(thread, files))}
      />
    </section>
  )
}

function wordsFor(
  mode: ComposerMode,
  rules: IntentRules | null,
  thread: Thread | null,
): { field: string; placeholder: string } {
  if (rules) return { field: rules.field, placeholder: (thread && rules.followUp) ?? rules.placeholder }
  if (mode.kind !== 'reply') {
    const { noun } = KINDS[thread?.task.kind ?? 'research']
    return {
      field: 'Message',
      placeholder: mode.kind === 'stopped' ? `Resume the ${noun} with a message…` : `Steer the ${noun}…`,
    }
  }
  if (mode.prompt.kind === 'columns') return { field: 'Feedback', placeholder: 'Say what to change in the columns…' }
  return mode.prompt.kind === 'clarify'
    ? { field: 'Answer', placeholder: 'Type your answer…' }
    : { field: 'Feedback', placeholder: 'Say what to change in the brief…' }
}

const LABELS = { audience: 'Audience', tone: 'Tone', short: 'Short', medium: 'Medium', long: 'Long' }

interface ArticleFieldsProps {
  commission: Unsent['commission']
  onChange: (commission: Unsent['commission']) => void
  onEnter: () => void
}

/** Who an article is for, how it should sound, and how long it is. An empty field means what its placeholder says. */
function ArticleFields({ commission, onChange, onEnter }: ArticleFieldsProps): ReactElement {
  const lengths = articleLengthSchema.options.map((value) => ({
    value,
    label: LABELS[value],
    meaning: `About ${ARTICLE_WORDS[value]} words.`,
    icon: Ruler,
  }))
  return (
    <div className={styles.commission}>
      {(['audience', 'tone'] as const).map((name) => (
        <label key={name}>
          {LABELS[name]}
          <input
            dir="auto"
            value={commission[name] ?? ''}
            placeholder={DEFAULT_ARTICLE[name]}
            onChange={(event) => onChange({ ...commission, [name]: event.target.value })}
            onKeyDown={({ key }) => key === 'Enter' && onEnter()}
          />
        </label>
      ))}
      <ChoiceMenu
        name="Length"
        value={commission.length ?? DEFAULT_ARTICLE.length}
        choices={lengths}
        onChange={(length) => onChange({ ...commission, length })}
      />
    </div>
  )
}
