import { Check, Copy } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { SEO_LONGEST, type Handoff, type Seo } from '@shared/article/kind'
import { countOf } from '@shared/format/words'
import type { Agent } from '@shared/runs/events'
import type { RunView } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { AgentBadge, StepOutcome } from '../conversation/timeline/steps'
import steps from '../conversation/timeline.module.css'
import type { Presentation } from '../report/presentation'
import { IconButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './article.module.css'

const RECIPIENTS: Record<Handoff['to'], { label: string; agent: Agent }> = {
  researcher: { label: 'To the researcher', agent: 'analyst' },
  writer: { label: 'To the writer', agent: 'writer' },
  editor: { label: 'To the editor', agent: 'editor' },
  seo: { label: 'To SEO', agent: 'seo' },
  finish: { label: 'Finished', agent: 'orchestrator' },
}

/** Whom the supervisor gave the article to, and why. The latest has it until the article is done. */
function HandoffLog({ view: { handoffs, status, report } }: { view: RunView }): ReactElement {
  return (
    <ol className={steps.timeline} aria-label="Handoffs">
      {handoffs.map(({ to, why }, index) => {
        const isOpen = report === null && index === handoffs.length - 1
        return (
          <li
            key={index}
            className={steps.step}
            data-agent={RECIPIENTS[to].agent}
            aria-busy={isOpen && status === 'running'}
          >
            <AgentBadge agent={RECIPIENTS[to].agent} />
            <div>
              <p className={steps.agent}>{RECIPIENTS[to].label}</p>
              <p dir="auto">{why}</p>
            </div>
            <StepOutcome state={isOpen ? 'running' : 'done'} live={status === 'running'} />
          </li>
        )
      })}
    </ol>
  )
}

/** The log, until there is a text whose tabs can hold it. */
export function HandoffsSoFar({ view }: { view: RunView }): ReactElement | null {
  if (view.handoffs.length === 0 || view.draft || view.report || view.drafts.length > 0) return null
  return (
    <section className={styles.early}>
      <h2>Handoffs</h2>
      <HandoffLog view={view} />
    </section>
  )
}

function SeoPackage({ seo: { title, description, keywords, slug } }: { seo: Seo }): ReactElement {
  const { attempt, error } = useAction()
  const [copied, setCopied] = useState<string | null>(null)
  const fields = [
    { name: 'Title', text: title, size: `${title.length} of ${SEO_LONGEST.title} characters` },
    { name: 'Description', text: description, size: `${description.length} of ${SEO_LONGEST.description} characters` },
    { name: 'Keywords', text: keywords.join(', '), size: countOf(keywords.length, 'keyword') },
    { name: 'Slug', text: slug, size: countOf(slug.length, 'character') },
  ]

  async function copy(name: string, text: string): Promise<void> {
    await call('copyText', { text })
    setCopied(name)
  }

  return (
    <>
      <dl className={styles.seo}>
        {fields.map(({ name, text, size }) => (
          <div key={name}>
            <dt>
              {name} <span>{size}</span>
            </dt>
            <dd>
              <p dir="auto">{text}</p>
              <IconButton
                icon={copied === name ? Check : Copy}
                label={`${copied === name ? 'Copied' : 'Copy'} the ${name.toLowerCase()}`}
                onClick={() => attempt(() => copy(name, text))}
                onBlur={() => setCopied(null)}
              />
            </dd>
          </div>
        ))}
      </dl>
      <ErrorNotice message={error} />
      <p className={styles.hint}>A Markdown export has these as its front matter, and is named by the slug.</p>
    </>
  )
}

export const articlePresentation: Partial<Presentation> = {
  name: 'Article',
  textTab: 'Article',
  earlierDraft: 'An earlier draft of the article.',
  hasCritic: false,
  tabs({ view }) {
    const seo = view.report?.seo
    return [
      ...(seo ? [{ value: 'seo', label: 'SEO', panel: () => <SeoPackage seo={seo} /> }] : []),
      { value: 'handoffs', label: 'Handoffs', count: view.handoffs.length, panel: () => <HandoffLog view={view} /> },
    ]
  },
}
