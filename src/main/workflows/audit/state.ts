import { Annotation } from '@langchain/langgraph'
import type { AuditedReference } from '@shared/audit/schema'
import type { Retraction } from '@shared/report/schema'
import { latest, OUTCOME } from '../../agent/graph'
import type { EvidenceCheck } from '../../claims/assess'
import type { Source } from '../../store/runs/sources'
import type { SourceRange } from '../../text/evidence'

/** The saved copy of the text under audit. */
export interface Audited {
  snapshotId: string
  /** Its extension says how to read it. */
  fileName: string
}

export interface Located extends Pick<AuditedReference, 'state' | 'findings' | 'reason' | 'candidates'> {
  /** What its claims are judged by. */
  read: Source | null
  /** The address that was asked for. */
  tried: string | null
  retraction: Retraction | null
}

export interface Checked extends EvidenceCheck {
  /** Its place among the text's sentences. */
  sentence: number
  /** Best first. For an uncited claim, the passage that it might cite. */
  evidence: SourceRange[]
}

/** The text itself is in the journal. `located` runs parallel to its references. */
export const AuditAnnotation = Annotation.Root({
  ...OUTCOME,
  audited: latest<Audited>({ snapshotId: '', fileName: '' }),
  located: latest<Located[]>([]),
  checked: latest<Checked[]>([]),
})

export type AuditState = typeof AuditAnnotation.State
export type AuditUpdate = typeof AuditAnnotation.Update
