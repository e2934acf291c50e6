import type { ReactElement } from 'react'
import { KINDS } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import { DEPTHS } from '../composer/depths'
import { intentBehind, INTENTS } from '../composer/intents'
import { PickChip } from '../composer/pick-chip'
import { REACHES } from '../composer/reaches'
import { PathChip } from '../ui/path-chip'
import { useSample } from '../welcome/sample'
import styles from './run.module.css'

const MAX_CHIPS = 8

export function Question({ view }: { view: RunView }): ReactElement {
  const { question, task, folder, picked, files, report } = view
  // A Quotes only report takes the question as its title, and once is enough.
  const isTitle = !KINDS[task.kind].isTurn && report?.title === question
  const sample = useSample()
  const isSample = sample.state === 'ready' && sample.value.folder === folder
  return (
    <div className={styles.question} data-bare={isTitle}>
      {!isTitle && <p dir="auto">{question}</p>}
      <ul aria-label="Sources of the question">
        {folder !== null && <PathChip path={folder} kind="folder" name={isSample ? 'Fictional sample' : undefined} />}
        {picked !== null && <PickChip picked={picked} />}
        {files.slice(0, MAX_CHIPS).map((path) => (
          <PathChip key={path} path={path} kind="file" />
        ))}
        {files.length > MAX_CHIPS && <li>and {(files.length - MAX_CHIPS).toLocaleString('en-US')} more</li>}
        <li className={styles.scope}>{describeRequest(view)}</li>
      </ul>
    </div>
  )
}

/** "Research · Standard · Documents, Web". */
function describeRequest({ task, depth, reach }: RunView): string {
  const { label, takes, describe } = INTENTS[intentBehind(task)]
  const places = REACHES.filter(({ name }) => reach[name]).map((place) => place.label)
  return [
    label,
    takes.includes('depth') && DEPTHS[depth].label,
    describe?.(task),
    takes.includes('sources') && places.join(', '),
  ]
    .filter(Boolean)
    .join(' · ')
}
