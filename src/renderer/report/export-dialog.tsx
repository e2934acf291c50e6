import { Download, FolderOpen } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useState, type ReactElement, type ReactNode } from 'react'
import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import {
  EXPORT_FORMATS,
  exportFormatSchema,
  exportOptionsSchema,
  USUAL_EXPORT,
  type ExportOptions,
  type FormatFacts,
} from '@shared/contract/export'
import { call } from '../bridge/client'
import { useAction, type Action } from '../bridge/hooks'
import { Button } from '../ui/button'
import { Dialog, DialogForm } from '../ui/dialog'
import { Switch } from '../ui/field'
import segments from '../ui/segments.module.css'
import styles from './export-dialog.module.css'

const savedSchema = z.object({
  format: exportFormatSchema,
  tableFormat: exportFormatSchema.default('xlsx'),
  options: exportOptionsSchema,
})
type ExportChoice = z.infer<typeof savedSchema>

/** What the user last chose. Copying follows it too. */
export const useExportChoice = create<ExportChoice>()(
  persist((): ExportChoice => ({ format: 'pdf', tableFormat: 'xlsx', options: USUAL_EXPORT }), {
    name: 'export',
    merge: (saved, state) => savedSchema.safeParse(saved).data ?? state,
  }),
)

const STYLES = { numbered: 'Numbered', 'author-date': 'Author and date' }
const PAPERS = { a4: 'A4', letter: 'US Letter' }

interface ExportDialogProps {
  runId: string
  /** An evidence table remembers a format of its own. */
  isTable?: boolean
  onSaved: (path: string) => void
  onClose: () => void
}

function ExportDialog({ runId, isTable, onSaved, onClose }: ExportDialogProps): ReactElement {
  const choice = isTable ? 'tableFormat' : 'format'
  const { [choice]: format, options } = useExportChoice()
  const { attempt, busy, error } = useAction()
  const { takes }: FormatFacts = EXPORT_FORMATS[format]
  const change = (some: Partial<ExportOptions>): void => {
    useExportChoice.setState({ options: { ...options, ...some } })
  }

  async function save(): Promise<void> {
    const path = await call('saveReport', { runId, format, options })
    if (path !== null) onSaved(path)
  }

  return (
    <Dialog title={`Export the ${isTable ? 'table' : 'report'}`} size="medium" onClose={onClose}>
      <DialogForm submitLabel={busy ? 'Saving…' : 'Save…'} error={error} onSubmit={() => attempt(save)}>
        <RadioGroup.Root
          className={styles.formats}
          aria-label="Format"
          value={format}
          onValueChange={(value) => useExportChoice.setState({ [choice]: exportFormatSchema.parse(value) })}
        >
          {exportFormatSchema.options.map((each) => (
            <RadioGroup.Item key={each} value={each}>
              <strong>{EXPORT_FORMATS[each].label}</strong> <span>{EXPORT_FORMATS[each].note}</span>
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
        <Option label="Citations" applies={takes.includes('style')}>
          <Choice label="Citations" names={STYLES} value={options.style} onChange={(style) => change({ style })} />
        </Option>
        <Option label="Quote every cited passage" applies={takes.includes('quotes')}>
          <Switch label="Quote every cited passage" isOn={options.quotes} onChange={(quotes) => change({ quotes })} />
        </Option>
        <Option label="Paper" applies={takes.includes('paper')}>
          <Choice label="Paper" names={PAPERS} value={options.paper} onChange={(paper) => change({ paper })} />
        </Option>
      </DialogForm>
    </Dialog>
  )
}

/** One that does not apply stays in its place, so that the buttons do not move. */
function Option({ label, applies, children }: { label: string; applies: boolean; children: ReactNode }): ReactElement {
  return (
    <fieldset className={styles.option} disabled={!applies} aria-disabled={!applies}>
      <span>{label}</span>
      {children}
    </fieldset>
  )
}

interface ChoiceProps<Value extends string> {
  label: string
  names: Record<Value, string>
  value: Value
  onChange: (value: Value) => void
}

function Choice<Value extends string>({ label, names, value, onChange }: ChoiceProps<Value>): ReactElement {
  return (
    <RadioGroup.Root
      className={segments.segments}
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
    >
      {Object.entries<string>(names).map(([each, name]) => (
        <RadioGroup.Item key={each} value={each}>
          {name}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  )
}

interface ExportButtonsProps {
  runId: string
  isTable?: boolean
  attempt: Action['attempt']
  /** The other buttons of the row. "Show saved file" appears before them, so that none of them moves. */
  children: ReactNode
}

export function ExportButtons({ runId, isTable, attempt, children }: ExportButtonsProps): ReactElement {
  const [isExporting, setIsExporting] = useState(false)
  const [saved, setSaved] = useState<string | null>(null)

  function finish(path: string): void {
    setSaved(path)
    setIsExporting(false)
  }

  return (
    <>
      {saved !== null && (
        <Button variant="quiet" icon={FolderOpen} onClick={() => attempt(() => call('revealFile', { path: saved }))}>
          Show saved file
        </Button>
      )}
      {children}
      <Button variant="quiet" icon={Download} aria-haspopup="dialog" onClick={() => setIsExporting(true)}>
        Export
      </Button>
      {isExporting && (
        <ExportDialog runId={runId} isTable={isTable} onSaved={finish} onClose={() => setIsExporting(false)} />
      )}
    </>
  )
}
