import { describeState, type Audit, type AuditedReference } from '@shared/audit/schema'
import { isAddress } from '@shared/report/reading'
import { isolated, oneLine, words } from './text'
import type { Inline } from './types'

/** A line for each work that an audited text cites. */
export function statesOf(audit: Audit | undefined): Inline[][] {
  return (audit?.references ?? []).map((reference) => {
    const { reason } = reference
    return [
      words(`${isolated(oneLine(nameOf(reference)))} `),
      words(`(${describeState(reference)})`, 'strong'),
      ...(reason === null ? [] : [words(` ${oneLine(reason)}`)]),
    ]
  })
}

/** A file goes by what the text calls it, since its full path is nobody else's business. */
function nameOf({ label, entry, source }: AuditedReference): string {
  if (entry !== null) return label.startsWith('[') ? `${label} ${entry}` : entry
  return source !== null && isAddress(source) ? source : label
}
