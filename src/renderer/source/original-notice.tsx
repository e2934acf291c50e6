import { type ReactElement, useCallback } from 'react'
import type { Original } from '@shared/library'
import { call } from '../bridge/client'
import { useFollowed } from '../bridge/use-followed'
import { Notice } from '../ui/notice'

/** Says what has become of a file since this copy was saved, if anything has. */
export function OriginalNotice({ source, snapshotId }: { source: string; snapshotId: string }): ReactElement | null {
  const original = useFollowed(useCallback(() => call('findOriginal', { source, snapshotId }), [source, snapshotId]))
  if (original.state !== 'ready' || original.value.state === 'same') return null
  return <Notice tone="warning">{describeFate(original.value)} This is the copy that Footnote saved.</Notice>
}

function describeFate(original: Original): string {
  if (original.state === 'moved') return `The file has since been moved to ${original.to}.`
  return original.state === 'changed'
    ? 'The file has since been edited.'
    : 'The file has since been deleted, or moved out of the library.'
}
