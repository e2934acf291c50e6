import { RotateCcw } from 'lucide-react'
import type { ReactElement } from 'react'
import { DEFAULT_LIMITS, depthSchema, type Depth, type Limits } from '@shared/runs/depth'
import { DEPTHS } from '../../composer/menus'
import { Button } from '../../ui/button'
import { AmountInput, Section } from '../fields'
import type { SettingsForm } from '../form'
import styles from '../settings.module.css'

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
      <AmountInput
        label={`${DEPTHS[depth].label}: ${label}`}
        value={limits[depth][name]}
        onChange={(limit) =>
          change({ limits: { ...limits, [depth]: { ...limits[depth], [name]: limit ?? Number.NaN } } })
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
      <Section
        title="Score to accept a draft"
        lead="Out of 10. Below this bar, the critic sends a draft back for more research and a revision."
        control={
          <AmountInput
            label="Score to accept a draft"
            value={acceptScore}
            onChange={(score) => change({ acceptScore: score ?? Number.NaN })}
          />
        }
      />
    </>
  )
}
