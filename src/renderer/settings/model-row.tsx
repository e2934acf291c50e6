import { SlidersHorizontal } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import type { ModelRef } from '@shared/contract/providers'
import { BuiltinList } from '../models/builtin-list'
import { ModelField } from '../models/model-field'
import { TestButton, TestResult, useModelTest } from '../models/model-test'
import { statusOf, trialOf } from '../models/provider'
import { Destination, ProviderFields } from '../models/provider-fields'
import { IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import type { SettingsForm } from './form'
import styles from './settings.module.css'

interface ModelRowProps {
  form: SettingsForm
  /** Its place, such as "Fallback 1". */
  place: string
  value: ModelRef
  onChange: (value: ModelRef) => void
  /** Buttons that move or remove it. */
  children: ReactNode
}

export function ModelRow({ form, place, value, onChange, children }: ModelRowProps): ReactElement {
  const status = statusOf(form, value.provider)
  const trial = trialOf(form, value.provider)
  const test = useModelTest({ ...trial, ...value })
  const isBuiltin = status.kind === 'builtin'
  const [isOpen, setIsOpen] = useState(value.model === '' && (isBuiltin || status.state === 'unset'))
  const isUnusable =
    !isBuiltin && (status.state === 'unset' || status.state === 'blocked') && !trial.key && !trial.address
  const choose = (model: string): void => onChange({ ...value, model })

  return (
    <section className={styles.card} aria-label={place}>
      <header>
        <h4>
          {status.label} <span>{place}</span>
        </h4>
        <IconButton
          icon={SlidersHorizontal}
          label={isBuiltin ? 'Downloads and files' : 'Key and address'}
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
        {children}
      </header>
      {isOpen && (isBuiltin ? <BuiltinList onUse={choose} /> : <ProviderFields form={form} status={status} />)}
      <div className={styles.model}>
        <ModelField label="Model" trial={trial} value={value.model} onChange={choose} />
        <TestButton test={test} />
      </div>
      <TestResult test={test} />
      {!isOpen && isUnusable ? (
        <Notice tone="warning">{status.detail}</Notice>
      ) : (
        <Destination form={form} status={status} />
      )}
    </section>
  )
}
