import { ArrowRight } from 'lucide-react'
import type { ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { countOf } from '@shared/format/words'
import { Button } from '../ui/button'
import styles from './files/controls.module.css'
import { research } from './library-store'

interface PickBarProps {
  folder: string
  picked: LibraryFile[]
  /** Whether there are boxes on show to tick. */
  showsFiles: boolean
  onClear: () => void
}

export function PickBar({ folder, picked, showsFiles, onClear }: PickBarProps): ReactElement {
  const count = picked.length
  const subject = count === 0 ? 'this folder' : count === 1 ? 'this file' : `these ${countOf(count, 'file')}`
  return (
    <footer className={styles.pickBar}>
      <output>
        {count === 0 ? showsFiles && 'Tick files to research only those.' : `${countOf(count, 'file')} picked`}
      </output>
      {count > 0 && (
        <Button variant="quiet" onClick={onClear}>
          Clear
        </Button>
      )}
      <Button
        variant={count === 0 ? 'secondary' : 'primary'}
        onClick={() => research(folder, count === 0 ? null : picked.map(({ path }) => path))}
      >
        Research {subject}
        <ArrowRight />
      </Button>
    </footer>
  )
}
