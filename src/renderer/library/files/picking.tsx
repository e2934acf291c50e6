import { useRef, useState } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { unsentOf } from '../../composer/unsent-store'
import { isPickable } from '../file-states'

export interface Picking {
  has: (file: LibraryFile) => boolean
  /** With `isRange`, so are all the files on show between this and the one last toggled. */
  toggle: (file: LibraryFile, isRange: boolean) => void
  set: (files: LibraryFile[], isPicked: boolean) => void
  clear: () => void
}

/** A pick outlasts the filters, so that it can be gathered over several. It starts from the composer's. */
export function usePicking(folder: string, shown: LibraryFile[]): Picking {
  const [paths, setPaths] = useState<ReadonlySet<string>>(() => {
    const unsent = unsentOf(null)
    return new Set(unsent.folder === folder ? unsent.picked : [])
  })
  const anchor = useRef<string | null>(null)
  const has = (file: LibraryFile): boolean => isPickable(file) && paths.has(file.path)

  function set(files: LibraryFile[], isPicked: boolean): void {
    const changed = new Set(files.filter(isPickable).map(({ path }) => path))
    setPaths(new Set(isPicked ? [...paths, ...changed] : [...paths].filter((path) => !changed.has(path))))
  }

  function toggle(file: LibraryFile, isRange: boolean): void {
    const to = shown.indexOf(file)
    const from = isRange ? shown.findIndex(({ path }) => path === anchor.current) : -1
    set(from < 0 ? [file] : shown.slice(Math.min(from, to), Math.max(from, to) + 1), !has(file))
    anchor.current = file.path
  }

  return { has, toggle, set, clear: () => setPaths(new Set()) }
}
