import type { ReactElement } from 'react'
import type { Price } from '@shared/contract/providers'
import { AmountInput, Section } from '../fields'
import { withEntry, type SettingsForm } from '../form'
import styles from '../settings.module.css'

const SIDES = [
  { side: 'input', label: 'Input' },
  { side: 'output', label: 'Output' },
] as const

export function CostTab({ form: { view, settings, change } }: { form: SettingsForm }): ReactElement {
  const { cap, prices, models, readerModel } = settings
  const chosen = [...models, ...view.activeModels, ...(readerModel ? [readerModel] : [])]
  const names = chosen.flatMap(({ provider, model }) => (provider === 'builtin' ? [] : model.trim() || []))
  const priced = [...new Set([...names, ...Object.keys(view.settings.prices)])]

  /** Half a price is kept as NaN, so that saving asks for the other half. */
  function changePrice(name: string, side: keyof Price, amount: number | null): void {
    const price = { input: Number.NaN, output: Number.NaN, ...prices[name], [side]: amount ?? Number.NaN }
    const isCleared = amount === null && Object.values(price).every(Number.isNaN)
    change({ prices: withEntry(prices, name, isCleared ? undefined : price) })
  }

  return (
    <>
      <Section
        title="Cap in dollars"
        lead="For each run. One that reaches a cap ends early, with a partial report."
        control={
          <AmountInput
            label="Cap in dollars"
            placeholder="No cap"
            value={cap.costUsd}
            onChange={(costUsd) => change({ cap: { ...cap, costUsd } })}
          />
        }
      />
      <Section
        title="Cap in tokens"
        lead="Input and output together. The only cap that works where a price is unknown."
        control={
          <AmountInput
            label="Cap in tokens"
            placeholder="No cap"
            value={cap.tokens}
            onChange={(tokens) => change({ cap: { ...cap, tokens } })}
          />
        }
      />
      {priced.length > 0 && (
        <Section
          title="Your own prices"
          lead="Fill in both to replace a published price, or to give one that is unknown."
        >
          <table className={styles.limits}>
            <thead>
              <tr>
                <th scope="col">Dollars for a million tokens</th>
                {SIDES.map(({ label }) => (
                  <th key={label} scope="col">
                    {label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {priced.map((name) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  {SIDES.map(({ side, label }) => (
                    <td key={side}>
                      <AmountInput
                        label={`${name}: ${label} price`}
                        placeholder="As published"
                        value={prices[name]?.[side] ?? null}
                        onChange={(amount) => changePrice(name, side, amount)}
                      />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Section>
      )}
    </>
  )
}
