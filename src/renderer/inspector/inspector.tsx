import { X } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import type { CheckpointSummary, Inspection } from '@shared/contract/inspector'
import { countOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/hooks'
import { IconButton } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Empty, Failure, Loading } from '../ui/placeholder'
import { CallDetail, CheckpointDetail, describeCall, nameOfNode, nameOfStep } from './details'
import styles from './inspector.module.css'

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
      {inspection.state === 'ready' && <Record runId={runId} inspection={inspection.value} onFork={onClose} />}
      <div className={styles.close}>
        <IconButton icon={X} label="Close the inspector" onClick={onClose} />
      </div>
    </Dialog>
  )
}

interface RecordProps {
  runId: string
  inspection: Inspection
  onFork: () => void
}

function Record({ runId, inspection, onFork }: RecordProps): ReactElement {
  const { checkpoints, reasons } = inspection
  const [chosen, setChosen] = useState<Selection | null>(null)
  const checkpoint =
    checkpoints.find(({ id }) => id === chosen?.checkpointId) ??
    checkpoints.find(({ canFork }) => canFork) ??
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
              <CheckpointDetail runId={runId} checkpoint={checkpoint} onFork={onFork} />
            )}
          </section>
        </div>
      ) : (
        <Empty>This run has no record: it has not begun, or a source that it was shown has been forgotten.</Empty>
      )}
    </>
  )
}

interface Selection {
  checkpointId: string
  /** Null for the checkpoint itself. */
  call: number | null
}

interface StepListProps {
  checkpoints: CheckpointSummary[]
  selection: Selection
  onSelect: (selection: Selection) => void
}

/** The path in order. The chosen step opens to the calls that it made. */
function StepList({ checkpoints, selection, onSelect }: StepListProps): ReactElement {
  return (
    <ol className={styles.steps} aria-label="Checkpoints">
      {checkpoints.map((checkpoint) => {
        const { id, calls } = checkpoint
        const isOpen = id === selection.checkpointId
        return (
          <li key={id}>
            <button
              type="button"
              aria-current={isOpen && selection.call === null}
              onClick={() => onSelect({ checkpointId: id, call: null })}
            >
              <span>{nameOfStep(checkpoint)}</span>
              {calls.length > 0 && <small>{countOf(calls.length, 'call')}</small>}
            </button>
            {isOpen && calls.length > 0 && (
              <ol aria-label="Calls">
                {calls.map((call) => (
                  <li key={call.index}>
                    <button
                      type="button"
                      aria-current={call.index === selection.call}
                      onClick={() => onSelect({ checkpointId: id, call: call.index })}
                    >
                      <span>
                        {nameOfNode(call.kind)} <small>{call.branch}</small>
                      </span>
                      <small>{describeCall(call)}</small>
                    </button>
                  </li>
                ))}
              </ol>
            )}
          </li>
        )
      })}
    </ol>
  )
}

const ROW = 40
const NODE = { left: 44, width: 148, height: 24 }
const WIDTH = NODE.left * 2 + NODE.width
const END = '__end__'

/** The nodes in a column. An edge that skips ahead bows to the right, and one that loops back to the left. */
function GraphView({ inspection, current }: { inspection: Inspection; current: string[] }): ReactElement {
  const { nodes, edges } = inspection
  const path = inspection.checkpoints.map(({ next }) => (next.length > 0 ? next : [END]))
  const visits = Map.groupBy(path.flat(), String)
  const isTaken = (source: string, target: string): boolean =>
    path.some((step, index) => step.includes(source) && path[index + 1]?.includes(target))
  const description = `The graph. The path taken: ${path.map((step) => nameOfNode(step[0] ?? END)).join(', ')}`

  return (
    <figure className={styles.graph} aria-label={description}>
      <svg viewBox={`0 0 ${WIDTH} ${nodes.length * ROW}`} aria-hidden>
        <marker
          id="arrowhead"
          viewBox="0 0 6 6"
          refX="5.5"
          refY="3"
          markerWidth="6"
          markerHeight="6"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L6 3L0 6z" fill="context-stroke" />
        </marker>
        {edges.map(({ source, target }) => (
          <path
            key={`${source} ${target}`}
            className={styles.edge}
            data-taken={isTaken(source, target)}
            d={curveBetween(nodes.indexOf(source), nodes.indexOf(target))}
            markerEnd="url(#arrowhead)"
          />
        ))}
        {nodes.map((node, row) => {
          const count = visits.get(node)?.length ?? 0
          const isCurrent = (current.length > 0 ? current : [END]).includes(node)
          return (
            <g key={node} className={styles.node} data-taken={count > 0} data-current={isCurrent}>
              <rect x={NODE.left} y={middleOf(row) - NODE.height / 2} width={NODE.width} height={NODE.height} rx="6" />
              <text x={WIDTH / 2} y={middleOf(row)}>
                {nameOfNode(node)}
                {count > 1 && ` × ${count}`}
              </text>
            </g>
          )
        })}
      </svg>
    </figure>
  )
}

function middleOf(row: number): number {
  return (row + 0.5) * ROW
}

function curveBetween(from: number, to: number): string {
  const [start, end] = [middleOf(from), middleOf(to)]
  if (to === from + 1) return `M${WIDTH / 2} ${start + NODE.height / 2}V${end - NODE.height / 2}`
  const side = to > from ? 1 : -1
  const edge = WIDTH / 2 + (side * NODE.width) / 2
  const bow = edge + side * Math.min(NODE.left * 1.25, 14 + 9 * Math.abs(to - from))
  return `M${edge} ${start + side * 4}C${bow} ${start + side * 4} ${bow} ${end - side * 4} ${edge} ${end - side * 4}`
}
