import { Check, ClipboardList, Coins, MessageCircleQuestion, Plug, Plus, X } from 'lucide-react'
import { useId, useRef, useState, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { describeCap, describeEstimate } from '@shared/contract/model-words'
import { MAX_BRIEF_QUESTIONS, MAY_HAVE_RUN, type Brief, type Prompt } from '@shared/runs/prompts'
import { useAction } from '../../bridge/hooks'
import { focusComposer } from '../../composer/focus'
import { sendReply, sendTypedReply } from '../../composer/send'
import { changeUnsent, editedBriefOf, unsentOf, useUnsent } from '../../composer/unsent-store'
import { Button, IconButton } from '../../ui/button'
import { ErrorNotice, Notice } from '../../ui/notice'
import { ShapeFields } from '../brief/shape-fields'
import styles from '../prompt-card.module.css'

interface BriefCardProps {
  threadId: string
  runId: string
  prompt: Extract<Prompt, { kind: 'brief' }>
}

export function BriefCard({ threadId, runId, prompt }: BriefCardProps): ReactElement {
  const unsent = useUnsent(threadId)
  const edited = editedBriefOf(unsent, runId, prompt)
  const { goal, questions, shape } = edited ?? prompt.brief
  const { attempt, error, clearError } = useAction()
  const list = useRef<HTMLOListElement>(null)
  const [shareDocuments, setShareDocuments] = useState(false)
  const [asksForFeedback, setAsksForFeedback] = useState(false)
  const goalId = useId()
  const sharingId = useId()

  function edit(part: Partial<Brief>): void {
    clearError()
    changeUnsent(threadId, { briefEdit: { ...latest(), runId, promptId: prompt.id, ...part } })
  }

  /** An outline takes a moment to read, in which the user may have typed on. */
  function latest(): Brief {
    return editedBriefOf(unsentOf(threadId), runId, prompt) ?? prompt.brief
  }

  function addQuestion(): void {
    flushSync(() => edit({ questions: [...questions, ''] }))
    list.current?.lastElementChild?.querySelector('textarea')?.focus()
  }

  async function approve(): Promise<void> {
    await sendReply(runId, prompt, { kind: 'approve', brief: { goal, questions, shape }, shareDocuments })
    changeUnsent(threadId, { briefEdit: null })
  }

  function sendBack(): void {
    focusComposer()
    if (unsent.text.trim() === '') setAsksForFeedback(true)
    else attempt(() => sendTypedReply(threadId, runId, prompt))
  }

  return (
    <section className={styles.card} aria-label="Research brief" data-reading-start>
      <div className={styles.body}>
        <h2>
          <ClipboardList />
          Research brief <span>Edit anything before you approve it</span>
        </h2>
        <div className={styles.part}>
          <label htmlFor={goalId}>Goal</label>
          <textarea
            id={goalId}
            className={styles.goal}
            dir="auto"
            value={goal}
            onChange={(event) => edit({ goal: event.target.value })}
          />
        </div>
        <div className={styles.part}>
          {questions.length > 0 && <h3>What to look for</h3>}
          <ol ref={list} className={styles.questions}>
            {questions.map((question, index) => (
              <li key={index}>
                <textarea
                  dir="auto"
                  aria-label={`Question ${index + 1}`}
                  placeholder="One thing to look for"
                  value={question}
                  onChange={(event) => edit({ questions: questions.with(index, event.target.value) })}
                />
                <IconButton
                  icon={X}
                  label={`Remove question ${index + 1}`}
                  onClick={() => edit({ questions: questions.toSpliced(index, 1) })}
                />
              </li>
            ))}
          </ol>
          {questions.length < MAX_BRIEF_QUESTIONS && (
            <div className={styles.add}>
              <Button variant="quiet" icon={Plus} onClick={addQuestion}>
                Add a question
              </Button>
            </div>
          )}
        </div>
        <ShapeFields
          shape={shape ?? {}}
          hasModel={prompt.estimate !== null}
          onChange={(part) => edit({ shape: { ...latest().shape, ...part } })}
        />
        {prompt.offersSharing && (
          <div className={styles.sharing}>
            <label>
              <input
                type="checkbox"
                aria-describedby={sharingId}
                checked={shareDocuments}
                onChange={(event) => setShareDocuments(event.target.checked)}
              />
              Let my documents inform web searches
            </label>
            <p id={sharingId}>
              Words from your documents may then reach search engines. Otherwise, queries draw only on this brief and
              the web{shape?.outline?.from && ', and not on the outline'}.
            </p>
          </div>
        )}
        {prompt.estimate && <EstimateNote estimate={prompt.estimate} />}
        <ErrorNotice message={error} />
      </div>
      <footer>
        <p aria-live="polite">{asksForFeedback ? 'Say what to change in the box below.' : edited && 'Edited by you'}</p>
        <Button variant="quiet" onClick={sendBack}>
          Send back with feedback
        </Button>
        <Button variant="primary" icon={Check} onClick={() => attempt(approve)}>
          Approve
        </Button>
      </footer>
    </section>
  )
}

export function EstimateNote({ estimate }: { estimate: Parameters<typeof describeEstimate>[0] }): ReactElement {
  return (
    <p className={styles.estimate} role="note" aria-label="Estimate">
      <Coins />
      {describeEstimate(estimate)} <span>{describeCap(estimate.cap)}</span>
    </p>
  )
}

interface ClarifyCardProps {
  runId: string
  prompt: Extract<Prompt, { kind: 'clarify' }>
}

export function ClarifyCard({ runId, prompt }: ClarifyCardProps): ReactElement {
  const { attempt, error } = useAction()
  return (
    <section className={styles.card} aria-label="Clarifying question" data-reading-start>
      <div className={styles.body}>
        <h2>
          <MessageCircleQuestion />
          One question first
        </h2>
        <p className={styles.asked} dir="auto">
          {prompt.question}
        </p>
        <ErrorNotice message={error} />
      </div>
      <footer>
        <p>Answer below, or skip to go on with the question as it is.</p>
        <Button onClick={() => attempt(() => sendReply(runId, prompt, { kind: 'skip' }))}>Skip</Button>
      </footer>
    </section>
  )
}

interface ToolCardProps {
  runId: string
  prompt: Extract<Prompt, { kind: 'tool' }>
}

export function ToolCard({ runId, prompt }: ToolCardProps): ReactElement {
  const { attempt, error } = useAction()
  const reply = (kind: 'allow' | 'deny'): void => attempt(() => sendReply(runId, prompt, { kind }))
  return (
    <section className={styles.card} aria-label="Tool call" data-reading-start>
      <div className={styles.body}>
        <h2 className={styles.title}>
          <Plug />
          Run {prompt.server} › {prompt.tool}?
        </h2>
        <pre className={styles.input} role="group" aria-label="Input" tabIndex={0}>
          {prompt.input}
        </pre>
        {prompt.mayHaveRun && <Notice tone="warning">{MAY_HAVE_RUN}</Notice>}
        <ErrorNotice message={error} />
      </div>
      <footer>
        <p>The server gets exactly this input.</p>
        <Button onClick={() => reply('deny')}>Decline</Button>
        <Button variant="primary" onClick={() => reply('allow')}>
          Allow once
        </Button>
      </footer>
    </section>
  )
}
