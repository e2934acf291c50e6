import { type Audit, describeState } from '@shared/audit/schema'
import { isolated, oneLine, words } from './text'
import type { Inline } from './types'

/** A line for each work that an audited text cites. */
export function statesOf(audit: Audit | undefined): Inline[][] {
  return (audit?.references ?? []).map((reference) => {
    const { label, entry, source, reason } = reference
    const name = entry === null ? (source ?? label) : label.startsWith('[') ? `${label} ${entry}` : entry
    return [
      words(`${isolated(oneLine(name))} `),
      words(`(${describeState(reference)})`, 'strong'),
      ...(reason === null ? [] : [words(` ${oneLine(reason)}`)]),
    ]
  })
}
