import { Files, FileText, Folder, X } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { baseNameOf } from '@shared/format/words'
import styles from './chip.module.css'
import pathChipStyles from './path-chip.module.css'

interface ChipProps {
  isPressed: boolean
  onClick: () => void
  /** A `span` among them is set as a count. */
  children: ReactNode
}

/** A filter that is on or off. */
export function Chip({ isPressed, onClick, children }: ChipProps): ReactElement {
  return (
    <button type="button" className={styles.chip} aria-pressed={isPressed} onClick={onClick}>
      {children}
    </button>
  )
}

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
    <li className={pathChipStyles.chip} title={path}>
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
