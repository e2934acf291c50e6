import { ArrowUp } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect } from 'react'
import { reachesOut } from '@shared/depth'
import { LOCAL_ONLY_REASON } from '@shared/model-words'
import type { Thread } from '@shared/threads'
import { describeAudit, fileToAudit } from '../audit/request'
import { useAction } from '../bridge/use-action'
import { CheckerOffer } from '../models/checker'
import { useSettings } from '../settings/settings-store'
import { IconButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { CommissionFields } from './commission-fields'
import styles from './composer.module.css'
import { DropOverlay } from './drop-overlay'
import { COMPOSER_ID, offerFocus, SEND_ID } from './focus'
import { FolderNote } from './folder-note'
import { IntentMenu } from './intent-menu'
import { type Intent, intentBehind, intentOf, INTENTS } from './intents'
import type { ComposerMode } from './mode'
import { StopButton, WriteNowButton } from './run-controls'
import { hasDocuments, pickOf, scopeOf, scopeOfAudit, withoutWeb } from './scope'
import { DepthMenu, ReachToggles } from './scope-controls'
import { sendQuestion, sendSteering, sendTypedReply } from './send'
import { SourceButtons } from './source-buttons'
import { addDropped } from './sources'
import { UnsentSources } from './unsent-sources'
import { changeUnsent, type Unsent, useUnsent } from './unsent-store'

export function Composer({ thread, mode }: { thread: Thread | null; mode: ComposerMode }): ReactElement {
  const threadId = thread?.threadId ?? null
  const unsent = useUnsent(threadId)
  const { text, folder } = unsent
  const searched = thread?.folder ?? folder
  const isLocalOnly = useSettings(({ view }) => view?.settings.localOnly ?? false)
  const isWithoutModel = useSettings(({ view }) => view?.activeModels.length === 0)
  const intent = mode.kind === 'start' || mode.kind === 'answering' ? intentOf(unsent, thread) : null
  const usual = scopeOf(unsent, thread, thread)
  const isAudit = intent === 'audit'
  const wanted = isAudit ? scopeOfAudit(usual, unsent, thread) : usual
  const scope = isLocalOnly || intent === 'table' ? withoutWeb(wanted) : wanted
  const takes = intent ? INTENTS[intent].takes : []
  const takesSources = takes.includes('sources')
  const isApproving = mode.kind === 'approving'
  const isResearching = thread !== null && intentBehind(thread.task) !== 'publish'
  const { attempt, error, clearError } = useAction()
  const { field, placeholder } = wordsFor(mode, intent, thread)

  useEffect(() => {
    if (!isApproving) offerFocus()
  }, [isApproving])

  function send(): void {
    if (mode.kind === 'start' && intent) attempt(() => sendQuestion(thread, intent, scope))
    if (mode.kind === 'running') attempt(() => sendSteering(mode.threadId, mode.runId))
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
      {takesSources && scope.reach.documents && searched !== null && (
        <FolderNote key={searched} folder={searched} picked={pickOf(unsent, thread)} />
      )}
      {(isAudit || intent === 'refresh') && isWithoutModel && <CheckerOffer />}
      <div className={styles.box} data-compact={thread !== null} data-one-row={intent === null}>
        <UnsentSources thread={thread} held={!takesSources} />
        <div className={styles.entry}>
          {intent && (
            <IntentMenu
              intent={intent}
              hasTable={thread?.tableRunId != null}
              hasReport={thread?.reportRunId != null}
              onChange={(chosen) => change({ intent: chosen })}
            />
          )}
          {isApproving ? (
            <p>Allow or decline the tool call to go on.</p>
          ) : (
            <textarea
              id={COMPOSER_ID}
              dir="auto"
              aria-label={field}
              placeholder={placeholder}
              value={text}
              onChange={(event) => change({ text: event.target.value })}
              onKeyDown={sendOnEnter}
            />
          )}
        </div>
        <div className={styles.tools}>
          {takes.includes('commission') && (
            <CommissionFields
              commission={unsent.commission}
              onChange={(commission) => change({ commission })}
              onEnter={send}
            />
          )}
          {takesSources && <SourceButtons thread={thread} hasFolder={folder !== null} attempt={attempt} />}
          {takes.includes('depth') && <DepthMenu depth={scope.depth} onChange={(depth) => change({ depth })} />}
          {takesSources && intent !== 'table' && (
            <ReachToggles
              reach={scope.reach}
              hasDocuments={hasDocuments(unsent, thread)}
              isLocalOnly={isLocalOnly}
              searches={!isAudit}
              onChange={(part) => change({ reach: { ...unsent.reach, ...part } })}
            />
          )}
          {mode.kind === 'running' && isResearching && <WriteNowButton {...mode} attempt={attempt} />}
          {mode.kind !== 'start' && mode.kind !== 'reply' && <StopButton runId={mode.runId} attempt={attempt} />}
          {mode.kind !== 'answering' && !isApproving && (
            <IconButton
              id={SEND_ID}
              icon={ArrowUp}
              label="Send"
              variant={
                text.trim() ||
                (isAudit && fileToAudit(unsent)) ||
                intent === 'publish' ||
                intent === 'writeUp' ||
                intent === 'refresh'
                  ? 'primary'
                  : 'secondary'
              }
              onClick={send}
            />
          )}
        </div>
      </div>
      <p className={styles.reach} aria-live="polite">
        {takesSources && isLocalOnly && LOCAL_ONLY_REASON}
        {isAudit && !isLocalOnly && describeAudit(unsent, scope.reach.web)}
        {takesSources &&
          !isAudit &&
          reachesOut(scope.reach) &&
          (intent === 'refresh'
            ? 'The report’s pages are fetched, and its searches made, again.'
            : 'Queries made from your question go to search engines.')}
      </p>
      <DropOverlay
        title={
          isAudit ? 'Drop the text to audit, and then any of its sources' : 'Drop files or folders to research them'
        }
        onDrop={(files) => attempt(() => addDropped(thread, files))}
      />
    </section>
  )
}

function wordsFor(
  mode: ComposerMode,
  intent: Intent | null,
  thread: Thread | null,
): { field: string; placeholder: string } {
  if (intent === 'ask' && thread) return { field: 'Question', placeholder: 'Ask a follow-up…' }
  if (intent) return INTENTS[intent]
  if (mode.kind !== 'reply') {
    return { field: 'Message', placeholder: `Steer the ${thread?.task.kind === 'article' ? 'article' : 'research'}…` }
  }
  if (mode.prompt.kind === 'columns') return { field: 'Feedback', placeholder: 'Say what to change in the columns…' }
  return mode.prompt.kind === 'clarify'
    ? { field: 'Answer', placeholder: 'Type your answer…' }
    : { field: 'Feedback', placeholder: 'Say what to change in the brief…' }
}
