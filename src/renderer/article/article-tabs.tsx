import type { RunView } from '@shared/run-view'
import type { ExtraTab } from '../report/toolbar'
import { HandoffLog } from './handoff-log'
import { SeoPackage } from './seo-package'

/** What an article has beside its text and its sources. */
export function articleTabsOf(view: RunView): ExtraTab[] {
  if (view.task.kind !== 'article') return []
  const seo = view.report?.seo
  return [
    ...(seo ? [{ value: 'seo', label: 'SEO', panel: <SeoPackage seo={seo} /> }] : []),
    { value: 'handoffs', label: 'Handoffs', count: view.handoffs.length, panel: <HandoffLog view={view} /> },
  ]
}
