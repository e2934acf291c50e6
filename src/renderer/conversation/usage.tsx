import type { ReactElement } from 'react'
import { describeCost, describeLatency, describeMetrics } from '@shared/contract/model-words'
import { isFinished, metricsAt, type RunView, type UsageLine } from '@shared/runs/view'
import { Disclosure } from '../ui/disclosure'
import { useNow } from '../ui/use-now'
import { AgentName } from './step-marks'
import styles from './usage.module.css'

const COLUMNS: { label: string; of: (line: UsageLine) => string | number }[] = [
  { label: 'Attempts', of: (line) => line.attempts },
  { label: 'Failed', of: (line) => line.failures },
  { label: 'Tokens in', of: (line) => line.inputTokens },
  { label: 'Out', of: (line) => line.outputTokens },
  { label: 'Latency', of: (line) => describeLatency(line.milliseconds / line.attempts) },
  { label: 'Cost', of: (line) => describeCost(line.costUsd) },
]

/** What the run has used so far, opening to who used it. */
export function Usage({ view }: { view: RunView }): ReactElement | null {
  const summary = describeMetrics(metricsAt(view, useNow(view.status === 'running' ? 1000 : null)))
  if (view.usage.length === 0 && !isFinished(view.status)) return null

  return (
    <section className={styles.usage} aria-label="Usage">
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
