import { FileText, Folder, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { baseNameOf } from './base-name'
import styles from './path-chip.module.css'

interface PathChipProps {
  path: string
  kind: 'file' | 'folder'
  name?: string
  onRemove?: () => void
}

export function PathChip({ path, kind, name = baseNameOf(path), onRemove }: PathChipProps): ReactElement {
  return (
    <li className={styles.chip} title={path}>
      {kind === 'folder' ? <Folder /> : <FileText />}
      <span>{name}</span>
      {onRemove && (
        <button type="button" aria-label={`Remove ${name}`} onClick={onRemove}>
          <X />
        </button>
      )}
    </li>
  )
}
