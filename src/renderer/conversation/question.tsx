import type { ReactElement } from 'react'
import type { RunView } from '@shared/run-view'
import { PathChip } from '../ui/path-chip'
import { useSample } from '../welcome/sample'
import styles from './run.module.css'

const MAX_CHIPS = 8

export function Question({ view: { question, folder, files, report } }: { view: RunView }): ReactElement {
  // A Quotes only report takes the question as its title, and once is enough.
  const isTitle = report?.title === question
  const sample = useSample()
  const isSample = sample.state === 'ready' && sample.value.folder === folder
  return (
    <div className={styles.question} data-bare={isTitle}>
      {!isTitle && <p dir="auto">{question}</p>}
      <ul aria-label="Sources of the question">
        {folder !== null && <PathChip path={folder} kind="folder" name={isSample ? 'Fictional sample' : undefined} />}
        {files.slice(0, MAX_CHIPS).map((path) => (
          <PathChip key={path} path={path} kind="file" />
        ))}
        {files.length > MAX_CHIPS && <li>and {(files.length - MAX_CHIPS).toLocaleString('en-US')} more</li>}
      </ul>
    </div>
  )
}
