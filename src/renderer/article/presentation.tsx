import type { Presentation } from '../report/presentation'
import { HandoffLog } from './handoff-log'
import { SeoPackage } from './seo-package'

export const articlePresentation: Partial<Presentation> = {
  name: 'Article',
  textTab: 'Article',
  earlierDraft: 'An earlier draft of the article.',
  hasCritic: false,
  tabs({ view }) {
    const seo = view.report?.seo
    return [
      ...(seo ? [{ value: 'seo', label: 'SEO', panel: () => <SeoPackage seo={seo} /> }] : []),
      { value: 'handoffs', label: 'Handoffs', count: view.handoffs.length, panel: () => <HandoffLog view={view} /> },
    ]
  },
}
