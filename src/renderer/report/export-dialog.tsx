import { Check, Copy, Download, FolderOpen } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useCallback, useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import {
  EXPORT_FORMATS,
  exportFormatSchema,
  exportOptionsSchema,
  USUAL_EXPORT,
  type ExportOptions,
  type ExportSubject,
  type FormatFacts,
} from '@shared/contract/export'
import { countOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction, useLoaded, type Action } from '../bridge/hooks'
import { Button } from '../ui/button'
import { Dialog, DialogForm } from '../ui/dialog'
import { Switch } from '../ui/field'
import { Notice } from '../ui/notice'
import { Segments } from '../ui/segments'
import { savePendingEdits } from './editor/use-editing'
import styles from './export-dialog.module.css'

const savedSchema = z.object({
  format: exportFormatSchema,
  tableFormat: exportFormatSchema.default('xlsx'),
  options: exportOptionsSchema,
  isClean: z.boolean().default(true),
  isTableClean: z.boolean().default(false),
})
type ExportChoice = z.infer<typeof savedSchema>

/** What the user last chose. Copying follows it too. */
const useExportChoice = create<ExportChoice>()(
  persist((): ExportChoice => savedSchema.parse({ format: 'pdf', options: USUAL_EXPORT }), {
    name: 'export',
    merge: (saved, state) => savedSchema.safeParse(saved).data ?? state,
  }),
)

const COPIES: [string, string][] = Object.entries({ clean: 'Clean, for sending', review: 'For review' })
const STYLES: [ExportOptions['style'], string][] = [
  ['numbered', 'Numbered'],
  ['author-date', 'Author and date'],
]
const PAPERS: [ExportOptions['paper'], string][] = [
  ['a4', 'A4'],
  ['letter', 'US Letter'],
]

interface ExportDialogProps {
  subject: ExportSubject
  /** Changes when a verdict does. */
  content: unknown
  onSaved: (path: string) => void
  onClose: () => void
}

function ExportDialog({ subject, content, onSaved, onClose }: ExportDialogProps): ReactElement {
  // An evidence table remembers a format and a kind of copy of its own.
  const isTable = subject.rows !== undefined
  const [choice, copyChoice] = isTable ? (['tableFormat', 'isTableClean'] as const) : (['format', 'isClean'] as const)
  const { [choice]: format, [copyChoice]: clean, options } = useExportChoice()
  const { attempt, busy, error } = useAction()
  const { takes }: FormatFacts = EXPORT_FORMATS[format]
  const change = (some: Partial<ExportOptions>): void => {
    useExportChoice.setState({ options: { ...options, ...some } })
  }

  const [asked] = useState(subject)
  const findWarning = useCallback(
    () => call('getExportWarning', { ...asked, format, options: { ...USUAL_EXPORT, clean } }),
    [asked, format, clean],
  )
  const loaded = useLoaded(findWarning, content)
  const warning = loaded.state === 'ready' ? loaded.value : null

  async function save(): Promise<void> {
    // A warning that is still on its way has not been read.
    if (warning === null && (await findWarning()) !== null) return
    const path = await call('saveReport', { ...subject, format, options: { ...options, clean } })
    if (path !== null) onSaved(path)
  }

  const submitLabel = busy ? 'Saving…' : warning === null ? 'Save…' : 'Save anyway…'
  const rows = isTable && `the ${countOf(subject.rows?.length ?? 0, 'row')} shown`
  return (
    <Dialog title={`Export ${rows || 'the report'}`} size="medium" onClose={onClose}>
      <DialogForm submitLabel={submitLabel} error={error} onSubmit={() => attempt(save)}>
        <div className={styles.copy}>
          <Segments
            label="Copy"
            options={COPIES}
            value={clean ? 'clean' : 'review'}
            onChange={(copy) => useExportChoice.setState({ [copyChoice]: copy === 'clean' })}
          />
          <div role="status">
            {warning === null ? (
              <p>{clean ? 'The text and its sources, and nothing else.' : 'With verdicts, quotes and coverage.'}</p>
            ) : (
              <Notice tone="warning">{warning}</Notice>
            )}
          </div>
        </div>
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
          <Segments label="Citations" options={STYLES} value={options.style} onChange={(style) => change({ style })} />
        </Option>
        <Option label="Quote every cited passage" applies={takes.includes('quotes') && !clean}>
          <Switch
            label="Quote every cited passage"
            isOn={options.quotes && !clean}
            onChange={(quotes) => change({ quotes })}
          />
        </Option>
        <Option label="Paper" applies={takes.includes('paper')}>
          <Segments label="Paper" options={PAPERS} value={options.paper} onChange={(paper) => change({ paper })} />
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

interface ExportButtonsProps extends Pick<ExportDialogProps, 'subject' | 'content'> {
  attempt: Action['attempt']
  /** The other buttons of the row. "Show saved file" appears before them, so that none of them moves. */
  children: ReactNode
}

export function ExportButtons({ subject, content, attempt, children }: ExportButtonsProps): ReactElement {
  const [isExporting, setIsExporting] = useState(false)
  const [saved, setSaved] = useState<string | null>(null)

  async function open(): Promise<void> {
    await savePendingEdits(subject.runId)
    setIsExporting(true)
  }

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
      <Button variant="quiet" icon={Download} aria-haspopup="dialog" onClick={() => attempt(open)}>
        Export
      </Button>
      {isExporting && (
        <ExportDialog subject={subject} content={content} onSaved={finish} onClose={() => setIsExporting(false)} />
      )}
    </>
  )
}

const CONFIRMATION_MS = 2_500

/** Copies as the last export was made. A clean copy with doubts is asked about first. */
export function CopyButton({ subject, attempt }: Pick<ExportButtonsProps, 'subject' | 'attempt'>): ReactElement {
  const [isCopied, setIsCopied] = useState(false)
  const [warning, setWarning] = useState<string | null>(null)

  useEffect(() => {
    if (!isCopied) return undefined
    const timer = setTimeout(() => setIsCopied(false), CONFIRMATION_MS)
    return () => clearTimeout(timer)
  }, [isCopied])

  async function copy(clean: boolean): Promise<void> {
    setWarning(null)
    await call('copyReport', { ...subject, options: { ...useExportChoice.getState().options, clean } })
    setIsCopied(true)
  }

  async function start(): Promise<void> {
    await savePendingEdits(subject.runId)
    const { options, isClean: clean } = useExportChoice.getState()
    const found = await call('getExportWarning', { ...subject, format: 'html', options: { ...options, clean } })
    if (found === null) await copy(clean)
    else setWarning(found)
  }

  return (
    <>
      <Button variant="quiet" icon={isCopied ? Check : Copy} onClick={() => attempt(start)}>
        {isCopied ? 'Copied' : 'Copy'}
      </Button>
      {warning !== null && (
        <Dialog title="Copy without the verdicts?" size="medium" onClose={() => setWarning(null)}>
          <DialogForm
            submitLabel="Copy anyway"
            aside={<Button onClick={() => attempt(() => copy(false))}>Copy for review</Button>}
            error={null}
            onSubmit={() => attempt(() => copy(true))}
          >
            <p>{warning}</p>
          </DialogForm>
        </Dialog>
      )}
    </>
  )
}
