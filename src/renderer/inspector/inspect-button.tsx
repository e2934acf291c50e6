import { ScanSearch } from 'lucide-react'
import { lazy, type ReactElement, Suspense, useState } from 'react'
import { IconButton } from '../ui/button'

const Inspector = lazy(() => import('./inspector').then((module) => ({ default: module.Inspector })))

/** `revision` changes whenever the run has moved on. */
export function InspectButton({ runId, revision }: { runId: string; revision: unknown }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <IconButton icon={ScanSearch} label="Inspect this run" onClick={() => setOpen(true)} />
      <Suspense>{isOpen && <Inspector runId={runId} revision={revision} onClose={() => setOpen(false)} />}</Suspense>
    </>
  )
}
