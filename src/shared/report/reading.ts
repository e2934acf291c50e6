import { FINDINGS, findingSchema, type AuditedReference, type Finding } from '../audit/schema'
import { ET_AL } from '../format/names'
import { countOf, listOfPages, shorten } from '../format/words'
import type { Block, Citation, Coverage, Report, Sentence, SourceCount, Verdict } from './schema'

/** As `bench/claims.ts` measures it. */
export const LOCAL_ERROR_RATE = 'one time in five'

/** How the window, the terminal and exports word each verdict. Only doubts are marked in the text. */
export const VERDICTS: Record<Verdict, { label: string; meaning: string; doubtful: boolean }> = {
  quoted: { label: 'quoted', meaning: 'These are the source’s own words.', doubtful: false },
  supported: { label: 'supported', meaning: 'The cited passage was judged to support this.', doubtful: false },
  partly: { label: 'partly supported', meaning: 'The cited passage supports only part of this.', doubtful: true },
  unsupported: { label: 'unsupported', meaning: 'No cited passage was found to support this.', doubtful: true },
  uncited: { label: 'uncited', meaning: 'This sentence cites no source.', doubtful: true },
  unchecked: {
    label: 'unchecked',
    meaning: 'Any passage that it cites is real, but nothing has judged whether this sentence is supported.',
    doubtful: false,
  },
  analysis: { label: 'analysis', meaning: 'Reasoning built on the cited claims.', doubtful: false },
}

/** Counted apart from their verdicts: a figure that was not found, a doubt that the user accepted, and a fresh edit. */
export type Standing = Verdict | 'unconfirmed' | 'accepted' | 'awaiting'

/** In the order in which a summary gives them. */
export const STANDINGS: Record<Standing, (typeof VERDICTS)[Verdict]> = {
  ...VERDICTS,
  unconfirmed: {
    label: 'unconfirmed',
    meaning: 'It has a figure that was neither found in the cited passage nor recomputed from it.',
    doubtful: true,
  },
  accepted: { label: 'accepted', meaning: 'A doubt that you have looked at and let stand.', doubtful: false },
  awaiting: { label: 'to be checked', meaning: 'You have changed this, and it has no verdict yet.', doubtful: false },
}

/** What a sentence, a table's cell and a checked pair all have. */
type Checked = Pick<Sentence, 'verdict' | 'judge' | 'unfound' | 'isFromPicture' | 'findings' | 'review' | 'awaitsCheck'>

/** An audit may find fault with a sentence's sources, whatever its verdict. */
export function isDoubt({ verdict, unfound, findings = [] }: Checked): boolean {
  return (
    verdict !== null &&
    (VERDICTS[verdict].doubtful || unfound !== undefined || findings.some((finding) => FINDINGS[finding].isFault))
  )
}

export function standingOf(sentence: Checked): Standing | null {
  if (sentence.awaitsCheck) return 'awaiting'
  if (isDoubt(sentence) && sentence.review === 'accepted') return 'accepted'
  return sentence.verdict === 'unchecked' && sentence.unfound ? 'unconfirmed' : sentence.verdict
}

export function isOpenDoubt(sentence: Sentence): boolean {
  return isDoubt(sentence) && sentence.review !== 'accepted'
}

/** Its findings where it has any, since they say more, and otherwise its verdict. */
export function flagTextOf({ verdict, judge, unfound, isFromPicture, findings = [] }: Checked): string {
  if (isFromPicture && verdict === 'unchecked') return 'read from a picture'
  const own =
    verdict === null ? '' : verdict === 'unchecked' && unfound ? 'figure not confirmed' : labelOf(verdict, judge)
  return findings.map((finding) => (finding === 'unsupported' ? own : FINDINGS[finding].label)).join(', ') || own
}

/** The local model's doubts are wrong more often than its approvals, and are worded more weakly. */
function labelOf(verdict: Verdict, judge: Sentence['judge']): string {
  const { label, doubtful } = VERDICTS[verdict]
  return judge === 'local' ? `${doubtful ? 'possibly' : 'probably'} ${label}` : label
}

/** For under a tally of verdicts, where the local model gave some. */
export function caveatOn(sentences: Sentence[]): string | null {
  const count = sentences.filter(({ judge }) => judge === 'local').length
  if (count === 0) return null
  return `A small local model estimated ${countOf(count, 'verdict')} here. It is wrong about ${LOCAL_ERROR_RATE}, so read the passages that matter.`
}

/** "unsupported", "partly supported, accepted on review" or "supported, as rewritten". */
export function describeVerdict(sentence: Sentence): string | null {
  if (sentence.verdict === null) return null
  const { verdict, judge, findings = [] } = sentence
  // A retracted source may well support the sentence.
  const holds = findings.length > 0 && (verdict === 'supported' || verdict === 'quoted')
  const label = holds ? `${labelOf(verdict, judge)}; ${flagTextOf(sentence)}` : flagTextOf(sentence)
  if (standingOf(sentence) === 'accepted') return `${label}, accepted on review`
  return sentence.review === 'rewritten' ? `${label}, as rewritten` : label
}

/** How many sentences have each standing that occurs. */
export function tallyOf(sentences: Sentence[]): { standing: Standing; count: number }[] {
  const groups = Map.groupBy(sentences, standingOf)
  return (Object.keys(STANDINGS) as Standing[]).flatMap((standing) => {
    const count = groups.get(standing)?.length
    return count === undefined ? [] : { standing, count }
  })
}

/** Otherwise its text is prose, by a model or by whoever wrote what was audited. */
export function isQuotesOnly({ writtenBy, audit }: Report): boolean {
  return writtenBy === null && audit === undefined
}

export function bylineOf(report: Report): string {
  if (report.audit) return `${report.audit.name}, as it was written, checked against the sources that it cites.`
  return report.writtenBy === null
    ? 'Quotes only: passages from the sources, word for word. No model wrote this.'
    : `Written by ${report.writtenBy} from the cited passages.`
}

const JUDGES = {
  code: 'Checked by code',
  model: 'Judged by the model',
  local: `Estimated by a small local model, which is wrong about ${LOCAL_ERROR_RATE}`,
}

/** Says who judged, since a model's verdict is an opinion. */
export function judgeOf({ judge }: Pick<Sentence, 'judge'>): string | null {
  return judge && JUDGES[judge]
}

/** Null for one source, which says nothing of a finding: a company's own statement needs no second. */
export function describeSourceCount(count: SourceCount | undefined): string | null {
  return count && count.sources > 1 ? `Cites ${count.sources} independent sources` : null
}

/** "5,120 - 4,800 = 320 million", for each recomputed figure. Older reports have no results. */
export function workingsOf({
  calculations = [],
  calculation,
}: Pick<Sentence, 'calculations' | 'calculation'>): string[] {
  return calculations.map((expression, index) =>
    [expression, calculation?.results?.[index]].filter(Boolean).join(' = '),
  )
}

/** The workings, and then where each input stands. Null where nothing was recomputed. */
export function describeCalculation(sentence: Pick<Sentence, 'calculations' | 'calculation'>): string | null {
  const inputs = (sentence.calculation?.inputs ?? []).map(({ text, place }) => `${text} (${shorten(place, 80)})`)
  const from = inputs.length > 0 ? `, from ${new Intl.ListFormat('en').format(inputs)}` : ''
  return sentence.calculations?.length ? `${workingsOf(sentence).join('; ')}${from}` : null
}

export function isAddress(source: string): boolean {
  return /^https?:\/\//.test(source)
}

/** What one of the user's MCP tools returned. It has no original to go back to. */
export function isToolResult(source: string): boolean {
  return source.startsWith('mcp://')
}

export function isFile(source: string): boolean {
  return !isAddress(source) && !isToolResult(source)
}

/** Where a person finds a passage in its source. Older reports know only its page. */
export function locatorOf({ locator, page }: Pick<Citation, 'locator' | 'page'>): string | null {
  return locator ?? (page === null ? null : `p. ${page}`)
}

/** A quotation's context on one line, unless it is the heading that the citation's locator names already. */
export function contextBeside(context: string | null, citation: Citation | undefined): string | null {
  return citation?.locator === `§ ${context}` ? null : (context?.replaceAll('\n', ': ') ?? null)
}

export function textOf(sentence: Sentence): string {
  return sentence.spans.map((span) => span.text).join('')
}

/** Words that claim nothing. */
export function notice(text: string): Sentence {
  return { spans: [{ text, style: 'plain' }], citations: [], verdict: null, reason: null, judge: null }
}

export function sentencesOf(blocks: Block[]): Sentence[] {
  return blocks.flatMap((block) => {
    if (block.type === 'list') return block.items.flat()
    if (block.type === 'table') return block.rows.flat(2)
    return 'sentences' in block ? block.sentences : []
  })
}

export interface BibliographyEntry {
  source: string
  name: string
  title: string
  /** Authors, date and DOI as far as they are known, and a warning if only a snippet was read. May be empty. */
  details: string
  citations: Citation[]
}

/** The cited sources, in order of first citation. */
export function bibliographyOf(citations: Citation[]): BibliographyEntry[] {
  return [...Map.groupBy(citations, ({ source }) => source)].flatMap(([source, own]) =>
    own[0] ? { source, name: own[0].name, title: own[0].title, details: detailsOf(own[0]), citations: own } : [],
  )
}

/** A document's kind or period, or null where its title says that already. */
export function unlessInTitle(words: string | null | undefined, title: string): string | null {
  return words && !title.toLowerCase().includes(words.toLowerCase()) ? words : null
}

export function detailsOf({
  source,
  title,
  authors,
  container,
  documentKind,
  period,
  published,
  doi,
  isSnippet,
}: Pick<
  Citation,
  'source' | 'title' | 'authors' | 'container' | 'documentKind' | 'period' | 'published' | 'doi' | 'isSnippet'
>): string {
  if (isToolResult(source)) return 'Result of an MCP tool'
  const names = authors.length > 3 || authors.indexOf(ET_AL) > 0 ? `${authors[0]} ${ET_AL}` : authors.join('; ')
  // They tell apart the reports of one series.
  const covers = period ? [documentKind, period].map((words) => unlessInTitle(words, title)) : []
  return [names, container, ...covers, published, doi && `doi:${doi}`, isSnippet && 'search snippet or abstract only']
    .filter(Boolean)
    .join(' · ')
}

/** How much of a source was read in order, and what is amiss with it. Empty where there is nothing to say. */
export function remarkOn({ reason, pagesRead = [], isReadWhole }: Coverage): string {
  const extent = isReadWhole ? 'Read from start to end.' : pagesRead.length > 0 && `Read ${listOfPages(pagesRead)}.`
  return [extent, reason].filter(Boolean).join(' ')
}

/** "5 files: 2 cited, 2 read, 1 unreadable". */
export function summariseCoverage(coverage: Coverage[]): string {
  const parts = (['cited', 'read', 'skipped', 'unreadable'] as const)
    .map((state) => ({ state, count: coverage.filter((entry) => entry.state === state).length }))
    .filter(({ count }) => count > 0)
    .map(({ state, count }) => `${count.toLocaleString('en-US')} ${state}`)
  return parts.length === 0
    ? 'No sources'
    : `${countOf(coverage.length, coverage.every(({ source }) => isFile(source)) ? 'file' : 'source')}: ${parts.join(', ')}`
}

/** A sentence that the user has accepted keeps its findings, and is no longer counted under them. */
export function hasOpenFinding(sentence: Sentence, finding: Finding): boolean {
  return standingOf(sentence) !== 'accepted' && (sentence.findings?.includes(finding) ?? false)
}

/** How many sentences have each finding that occurs. The local model's doubts are not counted as certain. */
export function tallyOfFindings(sentences: Sentence[]): { finding: Finding; label: string; count: number }[] {
  return findingSchema.options.flatMap((finding) => {
    const found = sentences.filter((sentence) => hasOpenFinding(sentence, finding))
    const isUnsure = finding === 'unsupported' && found.some(({ judge }) => judge === 'local')
    const label = `${isUnsure ? 'possibly ' : ''}${FINDINGS[finding].label}`
    return found.length === 0 ? [] : { finding, label, count: found.length }
  })
}

/** Each with the number of sentences that rest on it. */
export function referencesOf({ audit, blocks }: Report): (AuditedReference & { claims: number })[] {
  const uses = Map.groupBy(
    sentencesOf(blocks).flatMap(({ references = [] }) => references),
    (place) => place,
  )
  return (audit?.references ?? []).map((reference, place) => ({ ...reference, claims: uses.get(place)?.length ?? 0 }))
}
