import { MessageCircleQuestion } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Prompt } from '@shared/runs/prompts'
import { useAction } from '../bridge/hooks'
import { sendReply } from '../composer/send'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './prompt-card.module.css'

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
