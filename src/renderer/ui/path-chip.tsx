import { Files, FileText, Folder, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { baseNameOf } from './base-name'
import styles from './path-chip.module.css'

const ICONS = { file: FileText, files: Files, folder: Folder }

interface PathChipProps {
  path: string
  kind: keyof typeof ICONS
  name?: string
  onRemove?: () => void
}

export function PathChip({ path, kind, name = baseNameOf(path), onRemove }: PathChipProps): ReactElement {
  const Icon = ICONS[kind]
  return (
    <li className={styles.chip} title={path}>
      <Icon />
      <span>{name}</span>
      {onRemove && (
        <button type="button" aria-label={`Remove ${name}`} onClick={onRemove}>
          <X />
        </button>
      )}
    </li>
  )
}
