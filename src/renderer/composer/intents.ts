import { FilePenLine, FileSearch, ListPlus, MessageCircle, Newspaper, RefreshCw, Table2 } from 'lucide-react'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import { PASTED_NAME } from '@shared/audit/schema'
import type { Input } from '@shared/contract/ipc'
import type { Thread } from '@shared/contract/threads'
import { baseNameOf, shorten } from '@shared/format/words'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { isQuotesOnly } from '@shared/report/reading'
import { reachesOut } from '@shared/runs/depth'
import { MAX_QUESTION_LENGTH } from '@shared/runs/prompts'
import { RUN_KINDS, type RunTask, type Starters, type TaskOf } from '@shared/runs/tasks'
import { UPDATE_TABLE } from '@shared/table/schema'
import { intentFor, latestReportOf, type IntentRules } from './intent-rules'
import type { Intent, Unsent } from './unsent-store'

const articleIntent = intentFor('article', {
  icon: Newspaper,
  field: 'Topic',
  placeholder: 'What is it about?',
  takes: ['sources', 'commission'],
  task: (unsent) => articleTaskOf(unsent, false),
  describe: (task) => (task.kind === 'article' ? `For ${task.audience} · ${task.tone} · ${task.length}` : null),
})

const publishIntent = intentFor('article', {
  ...articleIntent,
  label: 'Article from report',
  meaning: 'Uses the report’s evidence, with no new research.',
  field: 'Angle',
  placeholder: 'Give an angle, or just send',
  needs: ['report'],
  takes: ['commission'],
  isReady: () => true,
  defaultQuestion: titleOfReport,
  task: (unsent) => articleTaskOf(unsent, true),
  isOwnTask: (task) => task.kind === 'article' && task.fromReport,
})

function articleTaskOf({ commission }: Unsent, fromReport: boolean): RunTask {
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

const askIntent = intentFor('ask', {
  icon: MessageCircle,
  placeholder: 'Ask a question…',
  followUp: 'Ask a follow-up…',
  takes: ['sources'],
  task: (_, shareDocuments) => ({ kind: 'ask', isAttended: true, shareDocuments }),
})

/** A draft has these, and a remark on an added file does not. */
const CITATION_MARK = /\[\^?\d|\]\(|\p{L}\.?, \d{4}\)/u

type Typed = Pick<Unsent, 'text' | 'files' | 'auditsText'>

const auditIntent = intentFor('audit', {
  icon: FileSearch,
  field: 'Text',
  placeholder: 'Paste a report, or add its file…',
  dropTitle: 'Drop the text to audit, and then any of its sources',
  takes: ['sources'],
  looks: 'links',
  wantsChecker: () => true,
  explain: ({ web }, unsent) => describeAudit(unsent, web),
  alternative: otherSubject,
  isReady: (unsent) => fileToAudit(unsent) !== null,
  task: (unsent) => ({ kind: 'audit', file: fileToAudit(unsent) }),
  request: auditRequest,
})

/** Null where it is the typed text that will be audited. */
function fileToAudit({ text, files, auditsText }: Typed): string | null {
  const isDraft = text.trim() !== '' && (auditsText ?? (text.length > MAX_QUESTION_LENGTH || CITATION_MARK.test(text)))
  return isDraft ? null : (files.find(({ kind }) => kind === 'file')?.path ?? null)
}

function otherSubject(typed: Typed): ReturnType<NonNullable<IntentRules['alternative']>> {
  const file = fileToAudit({ ...typed, auditsText: false })
  if (file === null || typed.text.trim() === '') return null
  const auditsText = fileToAudit(typed) !== null
  return { label: `Audit ${auditsText ? 'the typed text' : baseNameOf(file)} instead`, change: { auditsText } }
}

/** A long text needs the deep limits. It still spends only what its claims take, within the user's cap. */
function auditRequest(typed: Typed): Pick<Input<'run'>, 'question' | 'pasted' | 'depth'> {
  const file = fileToAudit(typed)
  const opening = /\p{L}[^\n[*]*/u.exec(typed.text)?.[0].trim()
  const name = file === null ? `“${shorten(opening ?? PASTED_NAME, 60)}”` : baseNameOf(file)
  const question = (file !== null && typed.text.trim()) || `Audit of ${name}`
  return { question, pasted: file === null ? typed.text : undefined, depth: 'deep' }
}

/** What sending will do, and what will leave the machine. */
function describeAudit(typed: Typed, usesWeb: boolean): string {
  const file = fileToAudit(typed)
  const subject =
    file === null ? (typed.text.trim() === '' ? '' : 'Audits the text above. ') : `Audits ${baseNameOf(file)}. `
  const reach = usesWeb
    ? 'Its links are fetched, and its DOIs go to Crossref.'
    : 'Its sources are looked for among your files alone.'
  return subject + reach
}

const refreshIntent = intentFor('refresh', {
  icon: RefreshCw,
  field: 'Note',
  placeholder: 'Add any new files, or just send',
  needs: ['report'],
  takes: ['sources'],
  async wantsChecker(thread) {
    const report = await latestReportOf(thread)
    return report !== null && !isQuotesOnly(report)
  },
  explain: (reach) => (reachesOut(reach) ? 'The report’s pages are fetched, and its searches made, again.' : null),
  isReady: () => true,
  defaultQuestion: () => REFRESH_REPORT,
  task: (_, shareDocuments) => ({ kind: 'refresh', shareDocuments }),
})

const researchIntent = intentFor('research')

const furtherIntent = building('further', {
  label: 'Research further',
  meaning: 'Keeps the report’s evidence, and looks for more.',
  icon: ListPlus,
  placeholder: 'What else should be looked into?',
  needs: ['report'],
})

const reviseIntent = building('revise', {
  label: 'Revise report',
  meaning: 'Writes the report again, as you say.',
  icon: FilePenLine,
  field: 'Changes',
  placeholder: 'What should change?',
  needs: ['report', 'model'],
})

const writeUpIntent = building('table', {
  label: 'Report from table',
  meaning: 'Uses the table’s quotes and your corrections.',
  field: 'Angle',
  placeholder: 'Give an angle, or just send',
  needs: ['table', 'model'],
  takes: ['depth'],
  isReady: () => true,
  defaultQuestion: () => 'What does the table show?',
})

function building(builds: TaskOf<'research'>['builds'], unusual: Partial<IntentRules>): IntentRules {
  return intentFor('research', {
    ...unusual,
    task: () => ({ kind: 'research', builds }),
    isOwnTask: (task) => task.kind === 'research' && task.builds === builds,
  })
}

const tableIntent = intentFor('table', {
  icon: Table2,
  field: 'Columns',
  placeholder: 'For each document: sample size, method…',
  takes: ['sources'],
  looks: 'documents',
  defaultQuestion: (thread) => (thread?.tableRunId ? UPDATE_TABLE : ''),
  task: ({ text }) => ({ kind: 'table', columns: [], proposes: text.trim() !== '', reviews: true }),
})

/** In the order of the menu. A kind that is not here comes last, with the usual rules. */
const LISTED = {
  ask: askIntent,
  research: researchIntent,
  article: articleIntent,
  table: tableIntent,
  audit: auditIntent,
  further: furtherIntent,
  revise: reviseIntent,
  publish: publishIntent,
  refresh: refreshIntent,
  writeUp: writeUpIntent,
} satisfies Starters<IntentRules> & Partial<Record<Intent, IntentRules>>

const PLAIN = RUN_KINDS.filter((kind) => !(kind in LISTED)).map((kind) => [kind, intentFor(kind)] as const)

export const INTENTS = { ...LISTED, ...Object.fromEntries(PLAIN) } as Record<Intent, IntentRules>

export const INTENTS_IN_ORDER = Object.keys(INTENTS) as Intent[]

export const NEEDS_A_MODEL = 'This takes a model. Choose one in Settings.'

/** The user's choice. Otherwise a thread begins with research, and goes on with questions about it. */
export function intentOf({ intent }: Unsent, thread: Pick<Thread, 'hasResult' | 'task'> | null): Intent {
  if (intent !== null || thread === null) return intent ?? 'research'
  return thread.hasResult ? 'ask' : thread.task.kind
}

export function intentBehind(task: RunTask): Intent {
  return INTENTS_IN_ORDER.find((intent) => INTENTS[intent].isOwnTask?.(task)) ?? task.kind
}
