import { GitBranch } from 'lucide-react'
import { useCallback, useState, type FormEvent, type ReactElement } from 'react'
import type { CallSummary, CheckpointSummary } from '@shared/contract/inspector'
import { describeCost, describeLatency } from '@shared/contract/model-words'
import { countOf, upperFirst } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction, useLoaded, type Loaded } from '../bridge/hooks'
import { Button } from '../ui/button'
import { Field } from '../ui/field'
import { ErrorNotice } from '../ui/notice'
import { Failure, Loading } from '../ui/placeholder'
import { forkFrom } from './fork-button'
import styles from './inspector.module.css'

export function CallDetail({ runId, summary }: { runId: string; summary: CallSummary }): ReactElement {
  const { index, kind, model, usage, startedAt, milliseconds } = summary
  const exchange = useLoaded(useCallback(() => call('getCall', { runId, index }), [runId, index]))
  const facts = [
    timeOf(startedAt),
    describeLatency(milliseconds),
    ...(usage
      ? [
          `${countOf(usage.inputTokens, 'token')} in, ${usage.outputTokens.toLocaleString('en-US')} out`,
          usage.costUsd === null ? 'cost unknown' : describeCost(usage.costUsd),
        ]
      : []),
  ]
  return (
    <>
      <h3>{model ?? nameOfNode(kind)}</h3>
      <p>{facts.join(' · ')}</p>
      {exchange.state === 'ready' ? (
        <>
          <h4>Reply</h4>
          <Passages passages={exchange.value.reply} />
          <h4>{kind === 'model' ? 'Prompt' : 'Request'}</h4>
          <Passages passages={exchange.value.request} />
        </>
      ) : (
        <Pending loaded={exchange} />
      )}
    </>
  )
}

interface CheckpointProps {
  runId: string
  checkpoint: CheckpointSummary
  onFork: () => void
}

export function CheckpointDetail({ runId, checkpoint, onFork }: CheckpointProps): ReactElement {
  const { id: checkpointId, at, next, canFork } = checkpoint
  const state = useLoaded(useCallback(() => call('getCheckpoint', { runId, checkpointId }), [runId, checkpointId]))
  const [steering, setSteering] = useState('')
  const { attempt, error } = useAction()

  function branch(event: FormEvent): void {
    event.preventDefault()
    attempt(() => forkFrom({ runId, checkpointId, steering: steering.trim() || undefined }).then(onFork))
  }

  return (
    <>
      <h3>{next.length > 0 ? `Before “${nameOfStep(checkpoint)}”` : 'At the end'}</h3>
      <p>Saved at {timeOf(at)}</p>
      {canFork && (
        <form className={styles.branch} onSubmit={branch}>
          <Field
            label="What should go differently? (optional)"
            hint="A branch is a new thread that reuses the work before this step. This one stays as it is."
            value={steering}
            onChange={setSteering}
          />
          <Button type="submit" icon={GitBranch}>
            Branch from here
          </Button>
          <ErrorNotice message={error} />
        </form>
      )}
      <h4>State</h4>
      {state.state === 'ready' ? <Passages passages={state.value} /> : <Pending loaded={state} />}
    </>
  )
}

function Passages({ passages }: { passages: { label: string; text: string }[] }): ReactElement {
  return (
    <dl className={styles.passages}>
      {passages.map(({ label, text }, index) => (
        <div key={index} data-short={text.length < 40 && !text.includes('\n')}>
          <dt>{label}</dt>
          <dd dir="auto">{text}</dd>
        </div>
      ))}
    </dl>
  )
}

function Pending({ loaded }: { loaded: Loaded<unknown> }): ReactElement {
  if (loaded.state !== 'failed') return <Loading label="Loading" />
  return <Failure title="This could not be loaded" message={loaded.message} onRetry={loaded.retry} />
}

function timeOf(at: string): string {
  return new Date(at).toLocaleTimeString()
}

/** `reviewBrief` reads "Review brief". */
export function nameOfNode(node: string): string {
  return upperFirst(node.replaceAll('_', '').replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`))
}

export function nameOfStep({ next }: CheckpointSummary): string {
  const names = [...Map.groupBy(next, nameOfNode)].map(([name, { length }]) =>
    length > 1 ? `${name} × ${length}` : name,
  )
  return names.join(', ') || 'End'
}

export function describeCall({ milliseconds, usage }: CallSummary): string {
  return [describeLatency(milliseconds), usage?.costUsd && describeCost(usage.costUsd)].filter(Boolean).join(' · ')
}
