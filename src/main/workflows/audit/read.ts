import { basename } from 'node:path'
import { PASTED_NAME } from '@shared/audit/schema'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { taskOf, type Branch, type RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { citedTextSchema, type CitedText } from '../../documents/cited/types'
import { readAdded, readLibrary } from '../../steps/given-sources'
import { readingSchema, type Reading, type Source } from '../../store/runs/sources'
import type { Audited, AuditState, AuditUpdate } from './state'

/** Saves a copy of the text and of the files that came with it, and finds what it claims and cites. */
export async function readText(_: AuditState, run: RunContext): Promise<AuditUpdate> {
  const branch = branchOf(run)
  const step = branch.step('read', 'Finding the claims and citations')
  const file = auditedFileOf(run)
  await readAdded(run)
  const { snapshotId } = await branch.record('copy', null, readingSchema, async () => {
    const reading = await copyOf(file, run)
    if (reading.snapshotId === null) throw new UserError(`${nameOfAudited(run)} cannot be audited. ${reading.reason}`)
    return reading
  })
  await readLibrary(run, branch)
  const audited = { snapshotId: snapshotId ?? '', fileName: file === null ? 'pasted.md' : basename(file) }
  const { claims, references, warning, isPartial } = await citedTextOf(audited, run)
  const cited = claims.filter((claim) => claim.references.length > 0 && !claim.isRemark)
  step.done(`Found ${countOf(cited.length, 'cited claim')} and ${countOf(references.length, 'reference')}`)
  if (warning === null) return { audited }
  if (isPartial === false) return { audited, notes: [warning] }
  return { audited, shortfalls: [`Not all of the text could be audited. ${warning}`] }
}

/** Parsed once, and from the journal ever after. */
export function citedTextOf({ snapshotId, fileName }: Audited, run: RunContext): Promise<CitedText> {
  return branchOf(run).record('text', snapshotId, citedTextSchema, async () => {
    const names = ownFilesOf(snapshotId, run).map(({ source }) => basename(source))
    const outcome = await run.library.parseCited(snapshotId, fileName, names, run.signal)
    if (!outcome.ok) throw new UserError(`${nameOfAudited(run)} cannot be audited. ${outcome.reason}`)
    return outcome
  })
}

/** The user's files, without the audited text under any of its names. */
export function ownFilesOf(auditedSnapshotId: string, run: RunContext): Source[] {
  const corpus = run.corpus()
  return (run.input.reach.documents ? corpus.sources : []).filter(
    (listed) =>
      (listed.via === 'folder' || listed.via === 'dropped') &&
      listed.source !== auditedFileOf(run) &&
      corpus.originalOf(listed).snapshotId !== auditedSnapshotId,
  )
}

/** Null for pasted text. */
export function auditedFileOf(run: RunContext): string | null {
  return taskOf(run, 'audit').file
}

export function nameOfAudited(run: RunContext): string {
  return basename(auditedFileOf(run) ?? PASTED_NAME)
}

async function copyOf(file: string | null, run: RunContext): Promise<Reading> {
  if (file === null) {
    const bytes = new TextEncoder().encode(run.input.pasted)
    return run.library.readBytes({ origin: PASTED_NAME, name: 'pasted.md', bytes }, run)
  }
  const [copy] = await run.library.readDropped([file], run, () => undefined)
  if (copy?.source !== file) throw new UserError(`${file} is a folder or a zip archive. Choose the file to audit.`)
  return copy
}

function branchOf(run: RunContext): Branch {
  return run.branch('text', { agent: 'orchestrator', allowance: NO_SPEND })
}
