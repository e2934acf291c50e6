import { ScanSearch } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { describeCost, describeLatency, describeMetrics } from '@shared/contract/model-words'
import { metricsAt, type RunView, type UsageLine } from '@shared/runs/view'
import { later } from '../app/later'
import { IconButton } from '../ui/button'
import { Disclosure } from '../ui/disclosure'
import { useNow } from '../ui/hooks'
import styles from './run.module.css'
import { AgentName } from './timeline/steps'
import type { TimelineProps } from './timeline/timeline'
import usageStyles from './usage.module.css'

export function Meter({ runId, view }: Pick<TimelineProps, 'runId' | 'view'>): ReactElement {
  return (
    <div className={styles.meter}>
      <Usage view={view} />
      <InspectButton runId={runId} revision={view.seq} />
    </div>
  )
}

const COLUMNS: { label: string; of: (line: UsageLine) => string | number }[] = [
  { label: 'Attempts', of: (line) => line.attempts },
  { label: 'Failed', of: (line) => line.failures },
  { label: 'Tokens in', of: (line) => line.inputTokens },
  { label: 'Out', of: (line) => line.outputTokens },
  { label: 'Latency', of: (line) => describeLatency(line.milliseconds / line.attempts) },
  { label: 'Cost', of: (line) => describeCost(line.costUsd) },
]

/** What the run has used so far, opening to who used it. */
function Usage({ view }: { view: RunView }): ReactElement {
  const summary = describeMetrics(metricsAt(view, useNow(view.status === 'running' ? 1000 : null)))

  return (
    <section className={usageStyles.usage} aria-label="Usage">
      {view.usage.length === 0 ? (
        <p>{summary}</p>
      ) : (
        <Disclosure summary={summary}>
          <table>
            <thead>
              <tr>
                <th scope="col">Agent and model</th>
                {COLUMNS.map(({ label }) => (
                  <th key={label} scope="col">
                    {label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {view.usage.map((line) => (
                <tr key={`${line.agent} ${line.model}`}>
                  <th scope="row">
                    <AgentName agent={line.agent} /> {line.model}
                  </th>
                  {COLUMNS.map(({ label, of }) => (
                    <td key={label}>{of(line).toLocaleString('en-US')}</td>
                  ))}
                </tr>
              ))}
            </tbody>
            <caption>Latency is the mean of the attempts.</caption>
          </table>
        </Disclosure>
      )}
    </section>
  )
}

const Inspector = later(async () => (await import('../inspector/inspector')).Inspector)

/** `revision` changes whenever the run has moved on. */
function InspectButton({ runId, revision }: { runId: string; revision: unknown }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <IconButton icon={ScanSearch} label="Inspect this run" onClick={() => setOpen(true)} />
      {isOpen && <Inspector runId={runId} revision={revision} onClose={() => setOpen(false)} />}
    </>
  )
}
