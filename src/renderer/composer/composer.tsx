import { ArrowUp, FolderOpen, Paperclip, Square } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect } from 'react'
import type { Prompt } from '@shared/prompts'
import type { Thread } from '@shared/threads'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import { Button, IconButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './composer.module.css'
import { DropOverlay } from './drop-overlay'
import { COMPOSER_ID, focusComposer } from './focus'
import { sendQuestion, sendTypedReply } from './send'
import { addDropped, chooseFiles, chooseFolder } from './sources'
import { UnsentSources } from './unsent-sources'
import { changeUnsent, useUnsent } from './unsent-store'

/** What sending does now. */
export type ComposerMode =
  | { kind: 'ask' }
  | { kind: 'reply'; threadId: string; runId: string; prompt: Prompt }
  | { kind: 'running'; runId: string }

export function Composer({ thread, mode }: { thread: Thread | null; mode: ComposerMode }): ReactElement {
  const threadId = thread?.threadId ?? null
  const { text, folder } = useUnsent(threadId)
  const { attempt, error, clearError } = useAction()
  const { label, placeholder } = wordsFor(mode, thread)
  useEffect(focusComposer, [])

  function send(): void {
    if (mode.kind === 'ask') attempt(() => sendQuestion(thread))
    if (mode.kind === 'reply') attempt(() => sendTypedReply(mode.threadId, mode.runId, mode.prompt))
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    send()
  }

  function type(typed: string): void {
    clearError()
    changeUnsent(threadId, { text: typed })
  }

  const choose = (pick: typeof chooseFiles): void => attempt(() => pick(thread).finally(focusComposer))

  return (
    <section className={styles.composer} aria-label="Composer">
      <ErrorNotice message={error} />
      <div className={styles.box} data-compact={thread !== null}>
        <UnsentSources threadId={threadId} held={mode.kind !== 'ask'} />
        <textarea
          id={COMPOSER_ID}
          dir="auto"
          aria-label={label}
          placeholder={placeholder}
          value={text}
          onChange={(event) => type(event.target.value)}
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
          {mode.kind === 'running' ? (
            <Button icon={Square} onClick={() => attempt(() => call('cancel', { runId: mode.runId }))}>
              Stop
            </Button>
          ) : (
            <IconButton icon={ArrowUp} label="Send" variant={text.trim() ? 'primary' : 'secondary'} onClick={send} />
          )}
        </div>
      </div>
      <DropOverlay onDrop={(files) => attempt(() => addDropped(thread, files))} />
    </section>
  )
}

function wordsFor(mode: ComposerMode, thread: Thread | null): { label: string; placeholder: string } {
  if (mode.kind === 'running') return { label: 'Question', placeholder: 'Draft your next question…' }
  if (mode.kind === 'ask') {
    return { label: 'Question', placeholder: thread ? 'Ask a further question…' : 'Ask a question of your documents…' }
  }
  return mode.prompt.kind === 'clarify'
    ? { label: 'Answer', placeholder: 'Type your answer…' }
    : { label: 'Feedback', placeholder: 'Say what to change in the brief…' }
}
