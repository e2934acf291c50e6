import { countOf, shorten } from '@shared/format/words'
import type { RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { READ_AT_ONCE, readResult, runSearch } from '../../tools/web-sources'
import { canonicalUrl } from '../../web/urls'
import { earlierVersionOf, type RefreshState, type RefreshUpdate } from '../../workflows/refresh/state'

/** Repeats the searches that found the report's sources, word for word, so nothing new leaves the machine. */
export async function searchAgain({ pages }: RefreshState, run: RunContext): Promise<RefreshUpdate> {
  const { report, searches } = earlierVersionOf(run)
  const { reach, limits } = run.input
  const allowed = searches.filter(({ kind }) => reach[kind])
  const repeated = allowed.slice(0, limits.rounds * limits.researchers)
  const abstracts = new Set(report.citations.flatMap(({ source, isSnippet }) => (isSnippet ? source : [])))
  const branch = run.branch('search', { agent: 'orchestrator', allowance: NO_SPEND })
  const troubles = new Set<string>()

  for (const [index, { query, kind }] of repeated.entries()) {
    const quoted = `“${shorten(query, 100)}”`
    const step = branch.step(String(index), `Searching again for ${quoted}`)
    const { results, failures } = await runSearch(run, branch, query, kind)
    if (results.length === 0 && failures.length > 0) {
      for (const { reason } of failures) troubles.add(reason)
      step.failed(`Could not search for ${quoted}`, failures.map(({ reason }) => reason).join(' '))
      continue
    }
    const unread = results
      .filter(({ url }, rank) => rank < READ_AT_ONCE[kind] || abstracts.has(canonicalUrl(url)))
      .filter(({ url }) => !Object.hasOwn(pages, canonicalUrl(url)))
    await Promise.all(unread.map((result) => readResult(run, branch, result, false)))
    step.done(`Searched again for ${quoted}`, countOf(results.length, 'result'))
  }

  const left = searches.length - repeated.length
  const why = allowed.length < searches.length ? 'this refresh was kept from making them' : 'this depth allows no more'
  return {
    notes: left > 0 ? [`${countOf(left, 'earlier search was', 'earlier searches were')} not repeated, as ${why}.`] : [],
    shortfalls: troubles.size > 0 ? [`New pages may have been missed. ${[...troubles].join(' ')}`] : [],
  }
}
