import { z } from 'zod'
import { countOf, dayOf } from '../format/words'
import { citationSchema } from '../report/schema'
import { CHANGE_LABELS, changeKindSchema, type ChangeKind } from './change'

/** A refresh is asked for without words, and this stands as its question. */
export const REFRESH_REPORT = 'Refresh the report'

const passageSchema = citationSchema.omit({ number: true })
export type ComparedPassage = z.infer<typeof passageSchema>

const changeSchema = z.object({
  kind: changeKindSchema.exclude(['holds']),
  reason: z.string().nullable(),
  /** The claim as the earlier version had it. Null for a new one. */
  was: z.string().nullable(),
  /** As this version has it. Null for a quote that its source no longer has. */
  now: z.string().nullable(),
  /** In the copies that the earlier version cites. */
  before: z.array(passageSchema),
  after: z.array(passageSchema),
})
export type Change = z.infer<typeof changeSchema>

const sourceChangeSchema = z.object({
  /** As the earlier version knew it. */
  source: z.string(),
  name: z.string(),
  state: z.enum(['unchanged', 'moved', 'changed', 'gone', 'unreached']),
  reason: z.string().nullable(),
})
export type SourceChange = z.infer<typeof sourceChangeSchema>

/** How a version of a report differs from the one before it. */
export const refreshSchema = z.object({
  /** The day of the earlier version. */
  since: z.iso.date(),
  /** In reading order. */
  changes: z.array(changeSchema),
  /** How many claims nothing has touched. Those that were in doubt still are, so they are not said to hold. */
  untouched: z.object({ sound: z.int(), doubted: z.int() }),
  /** Those that the earlier version cites. */
  sources: z.array(sourceChangeSchema),
  /** How many other sources were new or changed, and so were searched for new findings. */
  searched: z.int(),
})
export type Refresh = z.infer<typeof refreshSchema>

/** What matters most first, and otherwise in reading order. */
export function byGravity({ changes }: Refresh): Change[] {
  return changeKindSchema.options.flatMap((kind) => changes.filter((change) => change.kind === kind))
}

function countChanges({ changes }: Refresh): { kind: ChangeKind; count: number }[] {
  return changeKindSchema.options
    .map((kind) => ({ kind, count: changes.filter((change) => change.kind === kind).length }))
    .filter(({ count }) => count > 0)
}

/** "Since 3 March 2026: 2 changed, 1 new, 14 still hold." */
export function summariseRefresh(refresh: Refresh): string {
  const { since, changes, untouched, sources } = refresh
  const parts = [
    ...countChanges(refresh).map(({ kind, count }) => `${count} ${CHANGE_LABELS[kind]}`),
    ...(untouched.sound > 0 ? [countOf(untouched.sound, 'claim still holds', 'claims still hold')] : []),
    ...(untouched.doubted > 0 ? [`${untouched.doubted} in doubt as before`] : []),
  ].join(', ')
  if (changes.length > 0) return `Since ${dayOf(since)}: ${parts}.`
  const what = sources.some(({ state }) => state === 'changed') ? 'No claim' : 'Nothing'
  return `${what} has changed since ${dayOf(since)}${parts && `: ${parts}`}.`
}

/** "Of 4 cited sources: 2 unchanged, 1 changed, 1 gone. Searched 3 other new or changed sources." */
export function summariseSources({ sources, searched }: Refresh): string {
  const counts = [...Map.groupBy(sources, ({ state }) => describeSourceState(state))]
  const cited = `Of ${countOf(sources.length, 'cited source')}: ${counts.map(([state, all]) => `${all.length} ${state}`).join(', ')}.`
  const others =
    searched === 0 ? 'No new source was found.' : `Searched ${countOf(searched, 'other new or changed source')}.`
  return sources.length === 0 ? others : `${cited} ${others}`
}

export function describeSourceState(state: SourceChange['state']): string {
  return state === 'unreached' ? CHANGE_LABELS.unreached : state
}
