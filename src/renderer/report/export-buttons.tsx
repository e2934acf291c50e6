import { Download, FolderOpen } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { call } from '../bridge/client'
import type { Action } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ExportDialog } from './export-dialog'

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
