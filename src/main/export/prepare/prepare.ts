import type { ExportOptions } from '@shared/contract/export'
import type { Refresh } from '@shared/refresh/schema'
import { bylineOf, isQuotesOnly } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import { partOf } from './blocks'
import { changesOf } from './changes'
import { closingOf, tallyOf } from './closing'
import { sourcesOf } from './sources'
import { cleaned, oneLine } from './text'
import type { Prepared } from './types'

/** `date` is the ISO day of the research. */
export function prepare(
  original: Report,
  date: string,
  options: ExportOptions,
  refresh: Refresh | null = null,
): Prepared {
  const report = cleaned(original)
  // A Quotes only report shows every quote already.
  const hasQuotes = options.quotes && !isQuotesOnly(report)
  const { citing, works, lists } = sourcesOf(report.citations, report.audit ? 'beside' : options.style, hasQuotes)
  const day = new Date(date).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
  const tally = isQuotesOnly(report) ? '' : tallyOf(report)
  return {
    title: oneLine(report.title),
    seo: report.seo,
    masthead: [`${day} · ${oneLine(bylineOf(report))}`, ...(tally === '' ? [] : [`Sentences: ${tally}`])],
    parts: [
      ...(refresh ? changesOf(refresh) : []),
      ...report.blocks.map((block) => partOf(block, citing, report.citations)),
      ...lists,
      ...closingOf(report),
    ],
    works,
    // Its passages are listed, and are no footnotes.
    options: report.audit ? { ...options, style: 'author-date' } : options,
  }
}
