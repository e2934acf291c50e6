import { useCallback, type ReactElement } from 'react'
import type { Original } from '@shared/contract/library'
import { call } from '../bridge/client'
import { useFollowed } from '../bridge/use-followed'
import { baseNameOf } from '../ui/base-name'
import { Notice } from '../ui/notice'

/** Says what has become of a file since this copy was saved, if anything has. */
export function OriginalNotice({ source, snapshotId }: { source: string; snapshotId: string }): ReactElement | null {
  const original = useFollowed(useCallback(() => call('findOriginal', { source, snapshotId }), [source, snapshotId]))
  if (original.state !== 'ready' || original.value.state === 'same') return null
  return <Notice tone="warning">{describeFate(source, original.value)} This is the copy that Footnote saved.</Notice>
}

function describeFate(source: string, original: Original): string {
  if (original.state === 'moved') {
    const name = baseNameOf(original.to)
    const isRenamed = original.to === source.slice(0, -baseNameOf(source).length) + name
    return `The file has since been ${isRenamed ? `renamed “${name}”` : `moved to ${original.to}`}.`
  }
  return original.state === 'changed'
    ? 'The file has since been edited.'
    : 'The file has since been deleted, or moved out of the library.'
}
