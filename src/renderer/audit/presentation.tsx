import { EyeOff, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { FINDINGS } from '@shared/audit/schema'
import { STANDINGS, tallyOf, tallyOfFindings } from '@shared/report/reading'
import { later } from '../app/later'
import type { Presentation, SummaryProps } from '../report/presentation'
import styles from '../report/report-view.module.css'
import { Tooltip } from '../ui/tooltip'

/** What was found, the gravest first, and then the verdicts that are no doubt. Each walks its sentences. */
function FindingSummary({ sentences, onPick, onWalk }: SummaryProps): ReactElement {
  const others = tallyOf(sentences).filter(({ standing }) => !STANDINGS[standing].doubtful)
  return (
    <ul className={styles.verdicts} aria-label="Sentences by finding">
      {tallyOfFindings(sentences).map(({ finding, label, count }) => {
        const { meaning, isFault } = FINDINGS[finding]
        return (
          <li key={finding}>
            <Tooltip content={meaning}>
              <button
                type="button"
                data-doubtful={isFault}
                data-standing={finding === 'misquoted' ? 'unsupported' : finding}
                onClick={() => onWalk({ finding })}
              >
                {isFault ? <TriangleAlert /> : <EyeOff />}
                {count} {label}
              </button>
            </Tooltip>
          </li>
        )
      })}
      {others.map(({ standing, count }) => (
        <li key={standing}>
          <Tooltip content={STANDINGS[standing].meaning}>
            <button type="button" onClick={() => onPick(standing)}>
              {count} {STANDINGS[standing].label}
            </button>
          </Tooltip>
        </li>
      ))}
    </ul>
  )
}

const ReferenceList = later(async () => (await import('./reference-list')).ReferenceList)

export const auditPresentation: Partial<Presentation> = {
  name: 'Audit',
  textTab: 'Text',
  isUsersText: true,
  Summary: FindingSummary,
  tabs({ runId, view, report }) {
    const count = report?.audit?.references.length ?? 0
    if (!report || count === 0) return []
    return [
      {
        value: 'references',
        label: 'References',
        count,
        panel: (onWalk) => (
          <ReferenceList runId={runId} view={view} report={report} onWalk={(reference) => onWalk({ reference })} />
        ),
      },
    ]
  },
}
