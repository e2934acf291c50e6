import { Check, EyeOff, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeState, FINDINGS, findingSchema, type AuditedReference } from '@shared/audit/schema'
import { countOf } from '@shared/format/words'
import { referencesOf } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import { LinkButton } from '../ui/button'
import styles from './reference-list.module.css'

interface ReferenceListProps {
  report: Report
  onWalk: (reference: number) => void
}

const ICONS = { fault: TriangleAlert, unread: EyeOff, read: Check }

/** Every work that the text cites, those that need a look first. */
export function ReferenceList({ report, onWalk }: ReferenceListProps): ReactElement {
  const references = referencesOf(report)
    .map((reference, place) => ({ ...reference, place }))
    .toSorted((a, b) => rankOf(a) - rankOf(b))
  return (
    <ul className={styles.list} aria-label="References">
      {references.map((reference) => {
        const { place, label, entry, title, source, reason, claims } = reference
        const tone = toneOf(reference)
        const Icon = ICONS[tone]
        const name = entry ?? title ?? label
        return (
          <li key={place}>
            <span className={styles.state} data-tone={tone}>
              <Icon />
              <span>{describeState(reference)}</span>
            </span>
            <div>
              <p className={styles.name} dir="auto">
                {label.startsWith('[') && name !== label && <b>{label} </b>}
                {name}
              </p>
              {source !== null && !name.includes(source) && <p>{source}</p>}
              {reason !== null && <p className={styles.reason}>{reason}</p>}
            </div>
            {claims === 0 ? (
              <span className={styles.unused}>no sentence</span>
            ) : (
              <LinkButton aria-label={`${countOf(claims, 'sentence')} citing ${label}`} onClick={() => onWalk(place)}>
                {countOf(claims, 'sentence')}
              </LinkButton>
            )}
          </li>
        )
      })}
    </ul>
  )
}

function toneOf({ findings, state }: AuditedReference): keyof typeof ICONS {
  if (findings.some((finding) => FINDINGS[finding].isFault)) return 'fault'
  return state === 'read' ? 'read' : 'unread'
}

function rankOf({ findings: [gravest], state }: AuditedReference): number {
  const { options } = findingSchema
  return gravest ? options.indexOf(gravest) : options.length + Number(state === 'read')
}
