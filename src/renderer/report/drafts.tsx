import { Check } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { Fragment, memo, useDeferredValue, useState, type ReactElement } from 'react'
import { countOf } from '@shared/format/words'
import type { Critique } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { Disclosure } from '../ui/disclosure'
import { Spinner } from '../ui/progress'
import segments from '../ui/segments.module.css'
import styles from './drafts.module.css'
import { presentationOf } from './presentation-of'
import { ReportView } from './report-view'
import { leadingVersion, versionsOf, type Version } from './versions'

function CritiqueView({ critique }: { critique: Critique }): ReactElement {
  const { score, strengths, improvements, unsupportedClaims, verdict } = critique
  const summary = [
    `Critique: ${score} out of 10`,
    improvements.length > 0 && countOf(improvements.length, 'improvement'),
    unsupportedClaims.length > 0 && countOf(unsupportedClaims.length, 'unsupported claim'),
  ]
  return (
    <Disclosure summary={summary.filter(Boolean).join(' · ')}>
      <div className={styles.critique}>
        <Points title="Strengths" points={strengths} />
        <Points title="Improvements" points={improvements} />
        <Points title="Unsupported claims" points={unsupportedClaims} />
        <p>
          The critic advised {verdict === 'accept' ? 'accepting' : 'revising'} this draft. Its score is a model’s
          opinion.
        </p>
      </div>
    </Disclosure>
  )
}

function Points({ title, points }: { title: string; points: string[] }): ReactElement | null {
  if (points.length === 0) return null
  return (
    <div>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {points.map((point, index) => (
          <li key={index} dir="auto">
            {point}
          </li>
        ))}
      </ul>
    </div>
  )
}

/** A bar for each critiqued draft, out of 10, crossed by the score at which a draft is accepted. */
function ScoreChart({
  versions,
  shown,
  bar,
}: {
  versions: Version[]
  shown: number
  bar: number
}): ReactElement | null {
  const scores = versions.flatMap(({ number, critique }) => (critique ? { number, score: critique.score } : []))
  if (scores.length === 0) return null

  const told = scores.map(({ number, score }) => `draft ${number}, ${score}`).join('; ')
  const atBar = { left: `${bar * 10}%` }
  return (
    <div className={styles.chart} role="img" aria-label={`Scores out of 10: ${told}. The bar is ${bar}.`}>
      {scores.map(({ number, score }) => (
        <Fragment key={number}>
          <span>Draft {number}</span>
          <span className={styles.track} data-shown={number === shown}>
            <span className={styles.fill} style={{ width: `${score * 10}%` }} />
            <span className={styles.bar} style={atBar} />
          </span>
          <strong>{score}</strong>
        </Fragment>
      ))}
      <span className={styles.axis}>
        <span style={atBar}>bar {bar}</span>
      </span>
    </div>
  )
}

/** Without tabs the panel stays, as a plain element, so that the reader keeps their place when tabs appear. */
const PLAIN_PANEL = { role: undefined, 'aria-labelledby': undefined }

/** The report, and the drafts that led to it. */
export function Drafts({ runId, view }: { runId: string; view: RunView }): ReactElement {
  // A long report's verdicts all arrive at once. Set in the background, they never hold up typing or scrolling.
  return <DraftTabs runId={runId} view={useDeferredValue(view)} />
}

const DraftTabs = memo(function DraftTabs({ runId, view }: { runId: string; view: RunView }): ReactElement | null {
  const isOver = view.report !== null
  // A draft picked during the run gives way to the report.
  const [picked, setPicked] = useState<{ number: number; isOver: boolean } | null>(null)
  const versions = versionsOf(view)
  const shown =
    versions.find(({ number }) => picked?.isOver === isOver && number === picked.number) ?? leadingVersion(versions)
  if (shown === undefined) return null

  const { hasCritic } = presentationOf(view)
  const hasTabs = versions.length > 1
  return (
    <Tabs.Root
      value={String(shown.number)}
      onValueChange={(value) => setPicked({ number: Number(value), isOver })}
      data-reading-start
    >
      {hasTabs && (
        <section
          className={styles.review}
          aria-label={hasCritic ? 'Drafts and critique' : 'Drafts'}
          data-bare={!hasCritic}
        >
          <div className={styles.top}>
            <Tabs.List className={segments.segments} aria-label="Drafts">
              {versions.map(({ number, stage }) => (
                <Tabs.Trigger key={number} value={String(number)}>
                  Draft {number}
                  {stage === 'writing' && <Spinner />}
                  {stage === 'final' && (
                    <span className={styles.chosen}>
                      <Check />
                      Chosen
                    </span>
                  )}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            <ScoreChart versions={versions} shown={shown.number} bar={view.acceptScore} />
          </div>
          {shown.critique && <CritiqueView critique={shown.critique} />}
        </section>
      )}
      {!hasTabs && shown.critique && (
        <div className={styles.onlyCritique}>
          <CritiqueView critique={shown.critique} />
        </div>
      )}
      <Tabs.Content value={String(shown.number)} tabIndex={undefined} {...(!hasTabs && PLAIN_PANEL)}>
        <ReportView runId={runId} version={shown} view={view} />
      </Tabs.Content>
    </Tabs.Root>
  )
})
