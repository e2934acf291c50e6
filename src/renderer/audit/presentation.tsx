import { later } from '../app/later'
import type { Presentation } from '../report/presentation'
import { FindingSummary } from './finding-summary'

const ReferenceList = later(async () => (await import('./reference-list')).ReferenceList)

export const auditPresentation: Partial<Presentation> = {
  name: 'Audit',
  textTab: 'Text',
  isUsersText: true,
  Summary: FindingSummary,
  tabs({ report }) {
    const count = report?.audit?.references.length ?? 0
    if (!report || count === 0) return []
    return [
      {
        value: 'references',
        label: 'References',
        count,
        panel: (onWalk) => <ReferenceList report={report} onWalk={(reference) => onWalk({ reference })} />,
      },
    ]
  },
}
