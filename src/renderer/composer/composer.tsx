import { ArrowUp, FolderOpen, Paperclip } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect } from 'react'
import { reachesOut } from '@shared/depth'
import { LOCAL_ONLY_REASON } from '@shared/model-words'
import type { Prompt } from '@shared/prompts'
import type { Thread } from '@shared/threads'
import { useAction } from '../bridge/use-action'
import { useSettings } from '../settings/settings-store'
import { Button, IconButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './composer.module.css'
import { DropOverlay } from './drop-overlay'
import { COMPOSER_ID, focusComposer, offerFocus, SEND_ID } from './focus'
import { FolderNote } from './folder-note'
import { RunControls } from './run-controls'
import { hasDocuments, pickOf, type Scope, scopeOf, withoutWeb } from './scope'
import { DepthMenu, ReachToggles } from './scope-controls'
import { sendQuestion, sendSteering, sendTypedReply } from './send'
import { addDropped, chooseFiles, chooseFolder } from './sources'
import { UnsentSources } from './unsent-sources'
import { changeUnsent, type Unsent, useUnsent } from './unsent-store'

/** What sending does now. */
export type ComposerMode =
  | { kind: 'ask'; last: Scope | null }
  | { kind: 'reply'; threadId: string; runId: string; prompt: Prompt }
  | { kind: 'running'; threadId: string; runId: string; isHurried: boolean }

export function Composer({ thread, mode }: { thread: Thread | null; mode: ComposerMode }): ReactElement {
  const threadId = thread?.threadId ?? null
  const unsent = useUnsent(threadId)
  const { text, folder } = unsent
  const searched = thread?.folder ?? folder
  const isLocalOnly = useSettings(({ view }) => view?.settings.localOnly ?? false)
  const wanted = mode.kind === 'ask' ? scopeOf(unsent, thread, mode.last) : null
  const scope = wanted && isLocalOnly ? withoutWeb(wanted) : wanted
  const { attempt, error, clearError } = useAction()
  const { label, placeholder } = wordsFor(mode, thread)
  useEffect(offerFocus, [])

  function send(): void {
    if (scope) attempt(() => sendQuestion(thread, scope))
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

  const choose = (pick: typeof chooseFiles): void => attempt(() => pick(thread).finally(focusComposer))

  return (
    <section className={styles.composer} aria-label="Composer">
      <ErrorNotice message={error} />
      {scope?.reach.documents && searched !== null && (
        <FolderNote key={searched} folder={searched} picked={pickOf(unsent, thread)} />
      )}
      <div className={styles.box} data-compact={thread !== null} data-one-row={scope === null}>
        <UnsentSources thread={thread} held={mode.kind !== 'ask'} />
        <textarea
          id={COMPOSER_ID}
          dir="auto"
          aria-label={label}
          placeholder={placeholder}
          value={text}
          onChange={(event) => change({ text: event.target.value })}
          onKeyDown={sendOnEnter}
        />
        <div className={styles.tools}>
          {thread === null && (
            <>
              <Button variant="quiet" icon={FolderOpen} onClick={() => choose(chooseFolder)}>
                {folder === null ? 'Choose folder' : 'Change folder'}
              </Button>
              <Button variant="quiet" icon={Paperclip} onClick={() => choose(chooseFiles)}>
                Add files
              </Button>
            </>
          )}
          {thread !== null && mode.kind === 'ask' && (
            <IconButton icon={Paperclip} label="Add files" onClick={() => choose(chooseFiles)} />
          )}
          {scope && (
            <>
              <DepthMenu depth={scope.depth} onChange={(depth) => change({ depth })} />
              <ReachToggles
                reach={scope.reach}
                hasDocuments={hasDocuments(unsent, thread)}
                isLocalOnly={isLocalOnly}
                onChange={(part) => change({ reach: { ...unsent.reach, ...part } })}
              />
            </>
          )}
          {mode.kind === 'running' && <RunControls runId={mode.runId} isHurried={mode.isHurried} attempt={attempt} />}
          <IconButton
            id={SEND_ID}
            icon={ArrowUp}
            label="Send"
            variant={text.trim() ? 'primary' : 'secondary'}
            onClick={send}
          />
        </div>
      </div>
      <p className={styles.reach} aria-live="polite">
        {scope && isLocalOnly && LOCAL_ONLY_REASON}
        {scope && reachesOut(scope.reach) && 'Queries made from your question go to search engines.'}
      </p>
      <DropOverlay
        title="Drop files or folders to research them"
        onDrop={(files) => attempt(() => addDropped(thread, files))}
      />
    </section>
  )
}

function wordsFor(mode: ComposerMode, thread: Thread | null): { label: string; placeholder: string } {
  if (mode.kind === 'running') return { label: 'Message', placeholder: 'Steer the research…' }
  if (mode.kind === 'ask') {
    return { label: 'Question', placeholder: thread ? 'Ask a further question…' : 'Ask a question…' }
  }
  return mode.prompt.kind === 'clarify'
    ? { label: 'Answer', placeholder: 'Type your answer…' }
    : { label: 'Feedback', placeholder: 'Say what to change in the brief…' }
}
