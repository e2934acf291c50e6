import pLimit from 'p-limit'
import { inOrderOfGravity, nameOf, type Finding } from '@shared/audit/schema'
import { countOf, shorten } from '@shared/format/words'
import { describeRetraction } from '@shared/report/schema'
import { reachesOut } from '@shared/runs/depth'
import { taskOf, type RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import type { Reference } from '../../documents/cited/types'
import { prepareSearch } from '../../steps/given-sources'
import type { Source } from '../../store/runs/sources'
import type { Fetched } from '../../tools/web-sources'
import { isDeadLink } from '../../web/types'
import { lookUpReference, NOT_ASKED, type ReferenceLookup } from './look-up-reference'
import { candidatesFor, findInLibrary, type LibraryWork } from './match-library'
import { auditedFileOf, citedTextOf, ownFilesOf } from './read'
import type { Audited, AuditState, AuditUpdate, Located } from './state'

const AT_ONCE = 8
const MOST_FETCHED = 1_000

/** Finds each cited work among the user's files or on the web. */
export async function locate({ audited }: AuditState, run: RunContext): Promise<AuditUpdate> {
  const { references } = await citedTextOf(audited, run)
  const { reach } = run.input
  const chosen = new Map(Object.entries(taskOf(run, 'audit').recheck?.files ?? {}))
  const branch = run.branch('locate', { agent: 'orchestrator', allowance: NO_SPEND })
  await prepareSearch(run, branch)

  const step = branch.step('sources', 'Reading the cited sources')
  const libraryWorks = libraryWorksOf(audited, run)
  let done = 0
  const found = await pLimit(AT_ONCE).map(references, async (reference, index) => {
    const choice = libraryWorks.find(({ source }) => source === chosen.get(nameOf(reference)))
    const file = (choice ?? findInLibrary(reference, libraryWorks, auditedFileOf(run)))?.file ?? null
    const mayAsk = reachesOut(reach) && index < MOST_FETCHED
    const lookup = mayAsk ? await lookUpReference(reference, file?.state === 'read', run, branch) : NOT_ASKED
    step.progress(++done, references.length)
    return { reference, file, lookup }
  })
  const tried = found.flatMap(({ lookup }) => lookup.page ?? [])
  const located = found.map(({ reference, file, lookup }): Located => {
    const one = conclude(reference, file, lookup, tried, run)
    return one.read ? one : { ...one, candidates: candidatesFor(reference, libraryWorks) }
  })
  const read = located.filter(({ state }) => state !== 'unread').length
  step.done(`Read ${read} of ${countOf(references.length, 'cited source')}`)
  return { located, notes: notesOnDois(found.map(({ lookup }) => lookup)) }
}

function libraryWorksOf({ snapshotId }: Audited, run: RunContext): (LibraryWork & { file: Source })[] {
  const corpus = run.corpus()
  return ownFilesOf(snapshotId, run).map((listed) => {
    const file = corpus.originalOf(listed)
    const unknown = { title: '', authors: [], published: null, doi: null, citationKey: null }
    // A second name for a file leads to it, but must not make its title look like that of two.
    const details = file === listed && file.snapshotId !== null ? corpus.documentOf(file.snapshotId) : unknown
    return { ...details, source: listed.source, file }
  })
}

function conclude(
  reference: Reference,
  file: Source | null,
  lookup: ReferenceLookup,
  tried: Fetched[],
  run: RunContext,
): Located {
  const { page, record, isWrongDoi } = lookup
  const own = file?.state === 'read' ? file : null
  const read = lookup.copy && !lookup.isAbstract ? lookup.copy : (own ?? lookup.copy)
  const isAbstract = read !== null && read !== own && lookup.isAbstract
  const work = record?.state === 'found' ? record.work : null
  const retraction = isWrongDoi ? null : (work?.retraction ?? null)
  // A registered DOI is no invention, even where its publisher has mislaid the page.
  const isDead = page !== null && isDeadLink(page, tried) && reference.url !== null

  const faults = new Map<Finding, string>()
  if (retraction) faults.set('retracted', `${describeRetraction(retraction)}, according to Crossref.`)
  if (isWrongDoi) faults.set('wrong-doi', `The DOI belongs to “${shorten(work?.title ?? '', 160)}”.`)
  if (isInventedDoi(reference, lookup)) faults.set('dead-link', 'The DOI leads to no work.')
  if (isDead) faults.set('dead-link', page.reason ?? '')
  if (reference.isUnlisted) faults.set('no-entry', 'The reference list has no such entry.')
  if (reference.isRemark && !file) faults.set('uncited', 'The note describes no one file of yours.')
  const isExplained = [...faults.keys()].some((finding) => finding !== 'retracted')
  if (!read && !isExplained) faults.set('unreadable', file?.reason ?? whyUnread(reference, lookup, run))

  const missing = read?.snapshotId ? run.corpus([read]).missingFrom(read.snapshotId) : null
  const lack = missing ?? (isAbstract ? 'Only its abstract, or a short page about it, could be read.' : null)
  const concern = work?.hasConcern && !isWrongDoi && !retraction && 'Its journal has expressed concern about it.'
  return {
    read,
    tried: page?.source ?? file?.source ?? reference.url,
    state: read === null ? 'unread' : lack === null ? 'read' : 'partial',
    findings: inOrderOfGravity([...faults.keys()]),
    reason: [...faults.values(), concern, lack].filter(Boolean).join(' ') || null,
    retraction,
  }
}

/** Where Crossref could not say, doi.org's own answer stands. */
function isInventedDoi({ doi, url }: Reference, { record, page }: ReferenceLookup): boolean {
  if (doi === null || record?.state === 'found') return false
  return record?.state === 'unknown' || (url === null && page?.failure === 'gone')
}

function whyUnread({ url, doi }: Reference, { page, isDiverted }: ReferenceLookup, run: RunContext): string {
  if (isDiverted) return 'The link leads to the site’s front page, and not to the cited one.'
  if (page?.reason) return page.reason
  if (url === null && doi === null)
    return 'It has no link or DOI, and no one file of yours matches it. Choose its file under References, or name the file in the text.'
  return reachesOut(run.input.reach)
    ? `Only the first ${MOST_FETCHED.toLocaleString('en-US')} references are fetched. Audit the text a part at a time.`
    : 'This audit was kept off the web. Turn the web on, or add the file.'
}

function notesOnDois(lookups: ReferenceLookup[]): string[] {
  const reasons = lookups.flatMap(({ record }) => (record?.state === 'unasked' ? record.reason : []))
  return reasons.length === 0
    ? []
    : [`${countOf(reasons.length, 'DOI')} could not be checked for title or retraction. ${reasons[0]}`]
}
