import { FileSearch } from 'lucide-react'
import { PASTED_NAME } from '@shared/audit/schema'
import type { Input } from '@shared/contract/ipc'
import { shorten } from '@shared/format/words'
import { intentFor } from '../composer/intent-rules'
import type { Unsent } from '../composer/unsent-store'
import { baseNameOf } from '../ui/base-name'

/** Beside a file, so few words are a remark on it, and not the text to audit. */
const LONGEST_REMARK = 120

type Typed = Pick<Unsent, 'text' | 'files'>

export const auditIntent = intentFor('audit', {
  icon: FileSearch,
  field: 'Text',
  placeholder: 'Paste a report, or add its file…',
  dropTitle: 'Drop the text to audit, and then any of its sources',
  takes: ['sources'],
  looks: 'links',
  wantsChecker: () => true,
  explain: ({ web }, unsent) => describeAudit(unsent, web),
  isReady: (unsent) => fileToAudit(unsent) !== null,
  task: (unsent) => ({ kind: 'audit', file: fileToAudit(unsent) }),
  request: auditRequest,
})

/** Null where it is the typed text that will be audited. */
function fileToAudit({ text, files }: Typed): string | null {
  return text.trim().length > LONGEST_REMARK ? null : (files.find(({ kind }) => kind === 'file')?.path ?? null)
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
