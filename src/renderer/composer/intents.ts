import {
  FilePenLine,
  FileSearch,
  ListPlus,
  type LucideIcon,
  MessageCircle,
  Newspaper,
  RefreshCw,
  ScrollText,
  Table2,
} from 'lucide-react'
import { z } from 'zod'
import { DEFAULT_ARTICLE, type RunTask } from '@shared/tasks'
import type { Thread } from '@shared/threads'
import { fileToAudit } from '../audit/request'
import type { Unsent } from './unsent-store'

/** What the user wants done with what they type. */
export const intentSchema = z.enum([
  'ask',
  'research',
  'article',
  'table',
  'audit',
  'further',
  'revise',
  'publish',
  'refresh',
  'writeUp',
])
export type Intent = z.infer<typeof intentSchema>

interface IntentFacts {
  label: string
  meaning: string
  icon: LucideIcon
  /** Of the text box. */
  field: string
  placeholder: string
  needs: ('report' | 'table' | 'model')[]
  takes: ('depth' | 'sources' | 'commission')[]
}

export const INTENTS: Record<Intent, IntentFacts> = {
  ask: {
    label: 'Ask',
    meaning: 'A quick, cited answer, without a full run.',
    icon: MessageCircle,
    field: 'Question',
    placeholder: 'Ask a question…',
    needs: [],
    takes: ['sources'],
  },
  research: {
    label: 'Research',
    meaning: 'A team researches it and writes a report.',
    icon: ScrollText,
    field: 'Question',
    placeholder: 'What should be researched?',
    needs: [],
    takes: ['depth', 'sources'],
  },
  article: {
    label: 'Article',
    meaning: 'A piece to publish, on a new topic.',
    icon: Newspaper,
    field: 'Topic',
    placeholder: 'What is it about?',
    needs: [],
    takes: ['sources', 'commission'],
  },
  table: {
    label: 'Table',
    meaning: 'Asks the same questions of every document.',
    icon: Table2,
    field: 'Columns',
    placeholder: 'For each document: sample size, method…',
    needs: [],
    takes: ['sources'],
  },
  audit: {
    label: 'Audit',
    meaning: 'Checks a report or a draft against its sources.',
    icon: FileSearch,
    field: 'Text',
    placeholder: 'Paste a report, or add its file…',
    needs: [],
    takes: ['sources'],
  },
  further: {
    label: 'Research further',
    meaning: 'Keeps the report’s evidence, and looks for more.',
    icon: ListPlus,
    field: 'Question',
    placeholder: 'What else should be looked into?',
    needs: ['report'],
    takes: ['depth', 'sources'],
  },
  revise: {
    label: 'Revise report',
    meaning: 'Writes the report again, as you say.',
    icon: FilePenLine,
    field: 'Changes',
    placeholder: 'What should change?',
    needs: ['report', 'model'],
    takes: ['depth', 'sources'],
  },
  publish: {
    label: 'Article from report',
    meaning: 'Uses the report’s evidence, with no new research.',
    icon: Newspaper,
    field: 'Angle',
    placeholder: 'Give an angle, or just send',
    needs: ['report'],
    takes: ['commission'],
  },
  refresh: {
    label: 'Refresh report',
    meaning: 'Reads its sources again, and shows what has changed.',
    icon: RefreshCw,
    field: 'Note',
    placeholder: 'Add any new files, or just send',
    needs: ['report'],
    takes: ['sources'],
  },
  writeUp: {
    label: 'Report from table',
    meaning: 'Uses the table’s quotes and your corrections.',
    icon: ScrollText,
    field: 'Angle',
    placeholder: 'Give an angle, or just send',
    needs: ['table', 'model'],
    takes: ['depth'],
  },
}

export const NEEDS_A_MODEL = 'This takes a model. Choose one in Settings.'

/** The user's choice. Otherwise a thread begins with research, and goes on with questions about it. */
export function intentOf({ intent }: Unsent, thread: Pick<Thread, 'hasResult' | 'task'> | null): Intent {
  if (intent !== null || thread === null) return intent ?? 'research'
  return thread.hasResult ? 'ask' : thread.task.kind
}

export function taskOf(intent: Intent, { commission, text, files }: Unsent, sharesDocuments: boolean): RunTask {
  if (intent === 'ask') return { kind: 'ask', isAttended: true, shareDocuments: sharesDocuments }
  if (intent === 'research') return { kind: 'research' }
  if (intent === 'table') return { kind: 'table', columns: [], proposes: text.trim() !== '', reviews: true }
  if (intent === 'refresh') return { kind: 'refresh', shareDocuments: sharesDocuments }
  if (intent === 'audit') return { kind: 'audit', file: fileToAudit({ text, files }) }
  if (intent === 'writeUp') return { kind: 'research', builds: 'table' }
  if (intent === 'further' || intent === 'revise') return { kind: 'research', builds: intent }
  return {
    kind: 'article',
    audience: commission.audience?.trim() || DEFAULT_ARTICLE.audience,
    tone: commission.tone?.trim() || DEFAULT_ARTICLE.tone,
    length: commission.length ?? DEFAULT_ARTICLE.length,
    fromReport: intent === 'publish',
  }
}

export function intentBehind(task: RunTask): Intent {
  if (task.kind === 'research') return task.builds === 'table' ? 'writeUp' : (task.builds ?? 'research')
  return task.kind === 'article' && task.fromReport ? 'publish' : task.kind
}
