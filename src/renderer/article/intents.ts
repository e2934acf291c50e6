import { Newspaper } from 'lucide-react'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import type { Thread } from '@shared/contract/threads'
import type { RunTask } from '@shared/runs/tasks'
import { intentFor } from '../composer/intent-rules'
import { latestReportOf } from '../composer/latest-report'
import type { Unsent } from '../composer/unsent-store'

export const articleIntent = intentFor('article', {
  icon: Newspaper,
  field: 'Topic',
  placeholder: 'What is it about?',
  takes: ['sources', 'commission'],
  task: (unsent) => commissioned(unsent, false),
  describe: (task) => (task.kind === 'article' ? `For ${task.audience} · ${task.tone} · ${task.length}` : null),
})

export const publishIntent = intentFor('article', {
  ...articleIntent,
  label: 'Article from report',
  meaning: 'Uses the report’s evidence, with no new research.',
  field: 'Angle',
  placeholder: 'Give an angle, or just send',
  needs: ['report'],
  takes: ['commission'],
  isReady: () => true,
  unspoken: titleOfReport,
  task: (unsent) => commissioned(unsent, true),
  made: (task) => task.kind === 'article' && task.fromReport,
})

function commissioned({ commission }: Unsent, fromReport: boolean): RunTask {
  return {
    kind: 'article',
    audience: commission.audience?.trim() || DEFAULT_ARTICLE.audience,
    tone: commission.tone?.trim() || DEFAULT_ARTICLE.tone,
    length: commission.length ?? DEFAULT_ARTICLE.length,
    fromReport,
  }
}

async function titleOfReport(thread: Thread | null): Promise<string> {
  return (await latestReportOf(thread))?.title || (thread?.title ?? '')
}
