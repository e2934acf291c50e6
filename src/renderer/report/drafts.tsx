import { Check } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { memo, useDeferredValue, useState, type ReactElement } from 'react'
import type { RunView } from '@shared/runs/view'
import segments from '../ui/segments.module.css'
import { Spinner } from '../ui/spinner'
import { CritiqueView } from './critique-view'
import styles from './drafts.module.css'
import { presentationOf } from './presentation'
import { ReportView } from './report-view'
import { ScoreChart } from './score-chart'
import { leadingVersion, versionsOf } from './versions'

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
  const hasTabs = versions.length > 1 || shown.critique !== null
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
      <Tabs.Content value={String(shown.number)} tabIndex={undefined} {...(!hasTabs && PLAIN_PANEL)}>
        <ReportView runId={runId} version={shown} view={view} />
      </Tabs.Content>
    </Tabs.Root>
  )
})
