import { CornerDownRight } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PromptEntry } from '@shared/run-view'
import { Disclosure } from '../ui/disclosure'
import styles from './prompt-card.module.css'

/** A clarifying question or a brief that is no longer open, with what the user said to it. */
export function PastPrompt({ entry: { prompt, reply } }: { entry: PromptEntry }): ReactElement {
  const brief = reply?.kind === 'approve' ? reply.brief : prompt.kind === 'brief' && prompt.brief
  return (
    <div className={styles.past}>
      {prompt.kind === 'clarify' && <p dir="auto">{prompt.question}</p>}
      {brief && (
        <Disclosure summary={reply?.kind === 'approve' ? 'Approved brief' : 'Earlier brief'}>
          <p dir="auto">{brief.goal}</p>
          <ol>
            {brief.questions.map((question, index) => (
              <li key={index} dir="auto">
                {question}
              </li>
            ))}
          </ol>
        </Disclosure>
      )}
      {reply !== null && reply.kind !== 'approve' && (
        <p className={styles.reply}>
          <CornerDownRight aria-label="Your reply" />
          <span dir="auto">{reply.kind === 'skip' ? 'Skipped' : reply.text}</span>
        </p>
      )}
    </div>
  )
}
