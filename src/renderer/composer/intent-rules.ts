import { ScrollText, type LucideIcon } from 'lucide-react'
import type { Input } from '@shared/contract/ipc'
import type { Thread } from '@shared/contract/threads'
import type { Report } from '@shared/report/schema'
import { reachesOut, type Reach } from '@shared/runs/depth'
import { viewOfOutline } from '@shared/runs/fold'
import { KINDS, taskSchema, type RunKind, type RunTask } from '@shared/runs/tasks'
import { call } from '../bridge/client'
import type { Unsent } from './unsent-store'

/** One entry of the composer's menu: what it shows, and what it sends. */
export interface IntentRules {
  label: string
  meaning: string
  icon: LucideIcon
  /** Of the text box. */
  field: string
  placeholder: string
  /** In its place, once there is a thread. */
  followUp?: string
  dropTitle: string
  needs: ('report' | 'table' | 'model')[]
  takes: ('depth' | 'sources' | 'commission')[]
  /** With `links` it searches nothing, and only fetches the pages that it is pointed to. */
  looks: 'anywhere' | 'links' | 'documents'
  /** Whether the local checking model is offered, where there is no chat model. */
  wantsChecker?: (thread: Thread | null) => boolean | Promise<boolean>
  /** What will leave the machine. */
  explain: (reach: Reach, unsent: Unsent) => string | null
  /** Another reading of what is typed and added, one press away. */
  alternative?: (unsent: Unsent) => { label: string; change: Partial<Unsent> } | null
  /** Whether there is something to send although nothing is typed. */
  isReady?: (unsent: Unsent) => boolean
  /** The question when nothing is typed. */
  defaultQuestion?: (thread: Thread | null) => string | Promise<string>
  task: (unsent: Unsent, sharesDocuments: boolean) => RunTask
  /** Whatever else of the request it decides for itself. */
  request?: (unsent: Unsent) => Partial<Input<'run'>>
  /** For an intent that is not named after its kind: whether a task is one of its own. */
  isOwnTask?: (task: RunTask) => boolean
  /** The task's options, as shown under its question. */
  describe?: (task: RunTask) => string | null
}

export const DROP_TITLE = 'Drop files or folders to research them'

/** A question, a depth and sources, but for what is `unusual`. */
export function intentFor(kind: RunKind, unusual: Partial<IntentRules> = {}): IntentRules {
  const { label, meaning } = KINDS[kind]
  return {
    label,
    meaning,
    icon: ScrollText,
    field: 'Question',
    placeholder: 'What should be researched?',
    dropTitle: DROP_TITLE,
    needs: [],
    takes: ['depth', 'sources'],
    looks: 'anywhere',
    explain: (reach) => {
      if (reachesOut(reach)) return 'Queries made from your question go to search engines.'
      return reach.links ? 'The links in your question are fetched. Nothing is searched for.' : null
    },
    task: () => taskSchema.parse({ kind }),
    ...unusual,
  }
}

/** The one that a further question, an article or a refresh builds on. It need not be on screen. */
export async function latestReportOf(thread: Thread | null): Promise<Report | null> {
  const outline = thread?.reportRunId ? await call('getRunOutline', { runId: thread.reportRunId }) : null
  return outline && viewOfOutline(outline).report
}
