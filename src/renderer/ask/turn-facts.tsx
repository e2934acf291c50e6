import { Check, CircleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { MOST_TOOL_CALLS, type Turn } from '@shared/ask/turns'
import { countOf } from '@shared/format/words'
import styles from './ask.module.css'

const ENDINGS: Record<Turn['exit'], string> = {
  answered: 'The model answered.',
  'tool-limit': `A turn may make ${MOST_TOOL_CALLS} tool calls, so this one answered from what it had by then.`,
  'model-failed': 'The model gave no answer, so Footnote did what it could without it.',
  'no-model': 'No model was used.',
}

export function TurnFacts({ turn: { nodes, toolCalls, errors, retries, exit, memory } }: { turn: Turn }): ReactElement {
  // Each failed call left one error, in the same order.
  const failed = toolCalls.filter(({ ok }) => !ok)
  return (
    <dl className={styles.facts}>
      <dt>Nodes</dt>
      <dd>{nodes.join(' → ')}</dd>
      <dt>Tool calls</dt>
      <dd>
        {toolCalls.length === 0 ? (
          'None'
        ) : (
          <ol>
            {toolCalls.map((call, index) => (
              <li key={index}>
                {call.ok ? <Check aria-label="Done" /> : <CircleAlert aria-label="Failed" data-failed />}
                <p>
                  {call.tool} <code>{call.input}</code>
                </p>
                {!call.ok && <p dir="auto">{errors[failed.indexOf(call)]?.message}</p>}
              </li>
            ))}
          </ol>
        )}
      </dd>
      <dt>Retries</dt>
      <dd>{retries === 0 ? 'None' : `${countOf(retries, 'attempt')} to reach a model failed.`}</dd>
      <dt>Exit</dt>
      <dd>{ENDINGS[exit]}</dd>
      {memory.turns > 0 && (
        <>
          <dt>Memory</dt>
          <dd dir="auto">
            {countOf(memory.turns, 'earlier turn')}, summarised: {memory.summary}
          </dd>
        </>
      )}
    </dl>
  )
}
