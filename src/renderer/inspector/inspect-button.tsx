import { ScanSearch } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { later } from '../app/later'
import { IconButton } from '../ui/button'

const Inspector = later(async () => (await import('./inspector')).Inspector)

/** `revision` changes whenever the run has moved on. */
export function InspectButton({ runId, revision }: { runId: string; revision: unknown }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <IconButton icon={ScanSearch} label="Inspect this run" onClick={() => setOpen(true)} />
      {isOpen && <Inspector runId={runId} revision={revision} onClose={() => setOpen(false)} />}
    </>
  )
}
