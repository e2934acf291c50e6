import { byGravity, type Change, type Refresh, summariseRefresh, summariseSources } from '@shared/refresh/schema'
import { CHANGE_LABELS } from '@shared/refresh/change'
import { cleaned, isolated, oneLine, words } from './text'
import type { Inline, Part } from './types'

/** What a refresh found, which the reader of a new version is told first. */
export function changesOf(original: Refresh): Part[] {
  const refresh = cleaned(original)
  const items = byGravity(refresh).map(itemOf)
  return [
    {
      type: 'paragraph',
      content: [words(summariseRefresh(refresh), 'strong'), words(` ${summariseSources(refresh)}`)],
    },
    ...(items.length === 0
      ? []
      : ([
          { type: 'list', ordered: false, items },
          { type: 'heading', level: 2, text: 'The report as it now stands' },
        ] satisfies Part[])),
  ]
}

function itemOf({ kind, reason, was, now }: Change): Inline[] {
  const quoted = (text: string): string => `“${isolated(oneLine(text))}”`
  const claim = [was, now !== was && now].flatMap((text) => (text ? quoted(text) : [])).join(' now reads ')
  const label = CHANGE_LABELS[kind]
  return [
    words(`${label.charAt(0).toUpperCase()}${label.slice(1)}:`, 'strong'),
    words(` ${claim}`),
    ...(reason === null ? [] : [words(' '), { type: 'aside', text: oneLine(reason) } as const]),
  ]
}
