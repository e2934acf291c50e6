import { isAddress, isToolResult } from '@shared/report/reading'
import type { Citation, Coverage, Report } from '@shared/report/schema'
import { call } from '../../bridge/client'
import { openSource, type Excerpt } from '../../source/source-store'

/** What went unread is listed before what was read to no effect, since the reader may need to act on it. */
export const STATES = ['cited', 'unreadable', 'skipped', 'read'] as const

export interface Entry extends Coverage {
  citations: Citation[]
}

export function entriesOf({ coverage, citations }: Report): Entry[] {
  const bySource = Map.groupBy(citations, ({ source }) => source)
  return coverage
    .map((entry) => ({ ...entry, citations: bySource.get(entry.source) ?? [] }))
    .toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || b.citations.length - a.citations.length)
}

export function describeOpening({ citations, snapshotId, source }: Entry): string {
  if (citations.length > 0 || snapshotId !== undefined) return 'Open'
  if (isToolResult(source)) return ''
  return isAddress(source) ? 'Open in browser' : 'Show in folder'
}

/** Its cited passages, or else its saved copy, or else the original. */
export async function openEntry(entry: Entry, opener: HTMLElement | null): Promise<void> {
  const { source, name, snapshotId, citations } = entry
  if (citations.length > 0)
    return openSource({ listId: source, noun: 'Passage', excerpts: citations, index: 0 }, opener)
  if (snapshotId === undefined && isToolResult(source)) return
  if (snapshotId === undefined)
    return isAddress(source) ? call('openLink', { url: source }) : call('revealFile', { path: source })

  const unknown = { page: null, locator: null, authors: [], published: null, doi: null, citationKey: null }
  const whole: Excerpt = { ...unknown, snapshotId, source, name, title: name, start: 0, end: 0, isSnippet: false }
  openSource({ listId: source, noun: null, excerpts: [whole], index: 0 }, opener)
}
