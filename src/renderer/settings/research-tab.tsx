import { RotateCcw } from 'lucide-react'
import type { ReactElement } from 'react'
import { DEFAULT_LIMITS, type Depth, depthSchema, type Limits } from '@shared/depth'
import { DEPTHS } from '../composer/depths'
import { Button } from '../ui/button'
import { Field } from '../ui/field'
import { type SettingsForm, wholeNumberOf } from './form'
import styles from './settings.module.css'

const LIMITS: { name: keyof Limits; label: string }[] = [
  { name: 'rounds', label: 'Rounds of research' },
  { name: 'researchers', label: 'Researchers at once' },
  { name: 'modelCalls', label: 'Model calls' },
  { name: 'inputTokens', label: 'Input tokens' },
  { name: 'revisions', label: 'Revisions' },
]

export function ResearchTab({ form: { settings, change } }: { form: SettingsForm }): ReactElement {
  const { limits, acceptScore } = settings

  function renderLimit(depth: Depth, name: keyof Limits, label: string): ReactElement {
    if (depth === 'quick' && name === 'revisions') return <span>No critic</span>
    return (
      <input
        className={styles.number}
        aria-label={`${DEPTHS[depth].label}: ${label}`}
        inputMode="numeric"
        value={limits[depth][name]}
        onChange={({ target }) =>
          change({ limits: { ...limits, [depth]: { ...limits[depth], [name]: wholeNumberOf(target.value) } } })
        }
      />
    )
  }

  return (
    <>
      <table className={styles.limits}>
        <thead>
          <tr>
            <th scope="col">The most that a run may use</th>
            {depthSchema.options.map((depth) => (
              <th key={depth} scope="col">
                {DEPTHS[depth].label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {LIMITS.map(({ name, label }) => (
            <tr key={name}>
              <th scope="row">{label}</th>
              {depthSchema.options.map((depth) => (
                <td key={depth}>{renderLimit(depth, name, label)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div className={styles.reset}>
        <Button variant="quiet" icon={RotateCcw} onClick={() => change({ limits: DEFAULT_LIMITS })}>
          Reset the limits
        </Button>
      </div>
      <div className={styles.score}>
        <Field
          label="Score to accept a draft"
          inputMode="numeric"
          hint="Out of 10. Below this bar, the critic sends a draft back for more research and a revision."
          value={acceptScore || ''}
          onChange={(typed) => change({ acceptScore: wholeNumberOf(typed) })}
        />
      </div>
    </>
  )
}
