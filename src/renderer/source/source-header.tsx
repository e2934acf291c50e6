import { ExternalLink } from 'lucide-react'
import { useCallback, type ReactElement, type ReactNode } from 'react'
import type { Original } from '@shared/contract/library'
import { zoteroTextAt, type ZoteroText } from '@shared/contract/zotero'
import type { Snapshot } from '@shared/document/snapshot'
import { baseNameOf } from '@shared/format/words'
import { detailsOf, isAddress, isFile, isToolResult, locatorOf } from '@shared/report/reading'
import { describeRetraction } from '@shared/report/schema'
import { call } from '../bridge/client'
import { useAction, useFollowed } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ErrorNotice, Notice } from '../ui/notice'
import styles from './source-pane.module.css'
import { pageWordOf } from './source-rows'
import type { Excerpt } from './source-store'

interface SourceHeaderProps {
  excerpt: Excerpt
  /** Null until it has loaded. */
  snapshot: Snapshot | null
  /** Why its pages are not shown. */
  failure: string | null
  /** The choice of view. */
  children: ReactNode
}

const FROM_ZOTERO: Record<ZoteroText, string> = {
  abstract: 'This is only the abstract from Zotero, which had no file to read.',
  note: 'This is your own note from Zotero, not the words of a paper.',
  highlights: 'These are your own highlights and comments from Zotero.',
}

export function SourceHeader({ excerpt, snapshot, failure, children }: SourceHeaderProps): ReactElement {
  const { source, name, snapshotId, isSnippet, retracted } = excerpt
  const title = excerpt.title === name && !isToolResult(source) ? (snapshot?.title ?? name) : excerpt.title
  const [item, page] = [snapshot?.zoteroItem, snapshot?.format === 'pdf' ? (excerpt.page ?? 1) : null]
  const inZotero = zoteroTextAt(source)
  // A snippet gets a notice of its own.
  const about = [detailsOf({ ...excerpt, isSnippet: false }), name !== title && name].filter(Boolean).join(' · ')
  return (
    <header className={styles.header}>
      <h2 dir="auto" title={title}>
        {title}
      </h2>
      {about !== '' && <p title={about}>{about}</p>}
      <div className={styles.whereabouts}>
        <p>{snapshot && <Whereabouts snapshot={snapshot} excerpt={excerpt} />}</p>
        {children}
        {isAddress(source) && (
          <OpenElsewhere title={source} open={() => call('openLink', { url: source })}>
            Open original
          </OpenElsewhere>
        )}
        {item && <OpenElsewhere open={() => call('openInZotero', { item, page })}>Open in Zotero</OpenElsewhere>}
      </div>
      {isFile(source) && <OriginalNotice source={source} snapshotId={snapshotId} />}
      {retracted && <Notice tone="warning">{describeRetraction(retracted)}. Do not rely on this work.</Notice>}
      {inZotero && <Notice tone="info">{FROM_ZOTERO[inZotero]}</Notice>}
      {isSnippet && !inZotero && (
        <Notice tone="info">This is only a search snippet or abstract. The source itself was not read.</Notice>
      )}
      {failure !== null && (
        <Notice tone="warning">The page could not be drawn, so this is its saved text. {failure}</Notice>
      )}
    </header>
  )
}

function Whereabouts({ snapshot, excerpt }: { snapshot: Snapshot; excerpt: Excerpt }): ReactElement {
  const place = describePlace(snapshot, excerpt)
  const saved = new Date(snapshot.savedAt)
  return (
    <>
      {place !== null && <strong>{place}</strong>}
      <time
        dateTime={snapshot.savedAt}
        title={saved.toLocaleString('en-US', { dateStyle: 'long', timeStyle: 'short' })}
      >
        {isAddress(excerpt.source) ? 'Fetched' : 'Copy saved'} {saved.toLocaleString('en-US', { dateStyle: 'medium' })}
      </time>
    </>
  )
}

/** "Page 3 of 12" and "Slide 2 of 9" say more than their locators. */
function describePlace({ pages, format }: Snapshot, excerpt: Excerpt): string | null {
  const { page } = excerpt
  return page === null ? locatorOf(excerpt) : `${pageWordOf(format)} ${page} of ${pages.at(-1)?.page ?? page}`
}

function OpenElsewhere({
  title,
  open,
  children,
}: {
  title?: string
  open: () => Promise<unknown>
  children: string
}): ReactElement {
  const { attempt, error } = useAction()
  return (
    <>
      <Button icon={ExternalLink} title={title} onClick={() => attempt(open)}>
        {children}
      </Button>
      <ErrorNotice message={error} />
    </>
  )
}

/** Says what has become of a file since this copy was saved, if anything has. */
function OriginalNotice({ source, snapshotId }: { source: string; snapshotId: string }): ReactElement | null {
  const original = useFollowed(useCallback(() => call('findOriginal', { source, snapshotId }), [source, snapshotId]))
  if (original.state !== 'ready' || original.value.state === 'same') return null
  return <Notice tone="warning">{describeFate(source, original.value)} This is the copy that Footnote saved.</Notice>
}

function describeFate(source: string, original: Original): string {
  if (zoteroTextAt(source))
    return original.state === 'changed'
      ? 'It has since been edited in Zotero.'
      : 'Footnote no longer reads it from Zotero.'
  if (original.state === 'moved') {
    const name = baseNameOf(original.to)
    const isRenamed = original.to === source.slice(0, -baseNameOf(source).length) + name
    return `The file has since been ${isRenamed ? `renamed “${name}”` : `moved to ${original.to}`}.`
  }
  return original.state === 'changed'
    ? 'The file has since been edited.'
    : 'The file has since been deleted, or moved out of the library.'
}
