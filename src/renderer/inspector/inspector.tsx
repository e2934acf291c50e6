import { X } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import type { Inspection } from '@shared/contract/inspector'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { IconButton } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Empty, Failure, Loading } from '../ui/placeholder'
import { CallDetail, CheckpointDetail } from './details'
import { GraphView } from './graph-view'
import styles from './inspector.module.css'
import { StepList, type Selection } from './step-list'

interface InspectorProps {
  runId: string
  revision: unknown
  onClose: () => void
}

export function Inspector({ runId, revision, onClose }: InspectorProps): ReactElement {
  const inspection = useLoaded(
    useCallback(() => call('inspectRun', { runId }), [runId]),
    revision,
  )
  return (
    <Dialog title="Inspector" size="full" onClose={onClose}>
      {inspection.state === 'loading' && <Loading label="Reading the run’s record" />}
      {inspection.state === 'failed' && (
        <Failure title="The run could not be inspected" message={inspection.message} onRetry={inspection.retry} />
      )}
      {inspection.state === 'ready' && <Record runId={runId} inspection={inspection.value} onBranch={onClose} />}
      <div className={styles.close}>
        <IconButton icon={X} label="Close the inspector" onClick={onClose} />
      </div>
    </Dialog>
  )
}

interface RecordProps {
  runId: string
  inspection: Inspection
  onBranch: () => void
}

function Record({ runId, inspection, onBranch }: RecordProps): ReactElement {
  const { checkpoints, reasons } = inspection
  const [chosen, setChosen] = useState<Selection | null>(null)
  const checkpoint =
    checkpoints.find(({ id }) => id === chosen?.checkpointId) ??
    checkpoints.find(({ canBranch }) => canBranch) ??
    checkpoints.at(-1)
  const selected = checkpoint?.calls.find(({ index }) => index === chosen?.call)

  return (
    <>
      <p className={styles.reasons}>{reasons.join(' ')}</p>
      {checkpoint ? (
        <div className={styles.panes}>
          <GraphView inspection={inspection} current={checkpoint.next} />
          <StepList
            checkpoints={checkpoints}
            selection={{ checkpointId: checkpoint.id, call: selected?.index ?? null }}
            onSelect={setChosen}
          />
          <section
            key={`${checkpoint.id} ${selected?.index}`}
            className={styles.detail}
            aria-label="Details"
            tabIndex={0}
          >
            {selected ? (
              <CallDetail runId={runId} summary={selected} />
            ) : (
              <CheckpointDetail runId={runId} checkpoint={checkpoint} onBranch={onBranch} />
            )}
          </section>
        </div>
      ) : (
        <Empty>This run has no record: it has not begun, or a source that it was shown has been forgotten.</Empty>
      )}
    </>
  )
}
