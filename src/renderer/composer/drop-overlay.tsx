import { FolderDown } from 'lucide-react'
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react'
import { createPortal } from 'react-dom'
import styles from './drop-overlay.module.css'

/** Takes files and folders dropped anywhere on the window. */
export function DropOverlay({
  title,
  onDrop,
}: {
  title: string
  onDrop: (files: File[]) => void
}): ReactElement | null {
  // Enter and leave fire for every element crossed, so only their balance says whether the drag is still here.
  const [depth, setDepth] = useState(0)

  const handle = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    if (event.type === 'dragenter') setDepth((current) => current + 1)
    if (event.type === 'dragleave') setDepth((current) => Math.max(0, current - 1))
    if (event.type === 'drop') {
      setDepth(0)
      onDrop([...event.dataTransfer.files])
    }
  })

  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => handle(event), { signal: listening.signal })
    }
    return () => listening.abort()
  }, [])

  if (depth === 0) return null
  return createPortal(
    <div className={styles.overlay}>
      <FolderDown />
      <strong>{title}</strong>
      Footnote reads a copy. Your own files are never changed.
    </div>,
    document.body,
  )
}
