import { Plug } from 'lucide-react'
import type { ReactElement } from 'react'
import { MAY_HAVE_RUN, type Prompt } from '@shared/runs/prompts'
import { useAction } from '../bridge/hooks'
import { sendReply } from '../composer/send'
import { Button } from '../ui/button'
import { ErrorNotice, Notice } from '../ui/notice'
import styles from './prompt-card.module.css'
import own from './timeline/tool-card.module.css'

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
        <h2 className={own.title}>
          <Plug />
          Run {prompt.server} › {prompt.tool}?
        </h2>
        <pre className={own.input} role="group" aria-label="Input" tabIndex={0}>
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
