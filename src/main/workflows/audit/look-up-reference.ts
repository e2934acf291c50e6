import type { Branch, RunContext } from '../../agent/context'
import type { Reference } from '../../documents/cited/types'
import { doiIn } from '../../documents/identity/fields'
import type { Source } from '../../store/runs/sources'
import { addressOfDoi } from '../../text/address'
import { unaccentedWords } from '../../text/folding'
import { lookUpDoi, readPage, saveAbstract, type Fetched } from '../../tools/web-sources'
import type { DoiOutcome, Work } from '../../web/types'
import { sharesTitle } from './match-library'

const ARXIV_ABSTRACT = /^(https?:\/\/(?:www\.)?arxiv\.org)\/abs\//
const SCHOLARLY_INDEX =
  /^https?:\/\/(?:[\w-]+\.)*(?:arxiv\.org\/abs|pubmed\.ncbi|semanticscholar\.org|ssrn\.com|europepmc\.org|researchgate\.net|jstor\.org)/
/** A paper's page with less prose than this shows its abstract, and keeps the rest behind a link or a wall. */
const SHORTEST_FULL_TEXT = 6_000

/** What the web says of one reference. */
export interface ReferenceLookup {
  /** What came of the address that the text gives or, failing that, of its DOI's. */
  page: Fetched | null
  /** A link to a site's page has led to its front page. */
  isDiverted: boolean
  /** The best that could be had. */
  copy: Source | null
  isAbstract: boolean
  record: DoiOutcome | null
  isWrongDoi: boolean
}

export const NOT_ASKED: ReferenceLookup = {
  page: null,
  isDiverted: false,
  copy: null,
  isAbstract: false,
  record: null,
  isWrongDoi: false,
}

/** With a copy at hand, only a link that the text gives is tried, to see whether it works. */
export async function lookUpReference(
  reference: Reference,
  hasCopy: boolean,
  run: RunContext,
  branch: Branch,
): Promise<ReferenceLookup> {
  const { doi, url, entry } = reference
  const given = doi === null ? null : await lookUpDoi(run, branch, doi)
  const work = given?.state === 'found' ? given.work : null
  const isWrongDoi = work !== null && entry !== null && namesOtherTitle(entry, work)
  const followsDoi = doi !== null && !isWrongDoi && !hasCopy && given?.state !== 'unknown'
  const address = url ?? (followsDoi ? (work?.url ?? addressOfDoi(doi)) : null)

  const page = address === null ? null : await readBest(address, run, branch)
  const isDiverted = url !== null && page !== null && isFrontPage(page.source) && !isFrontPage(url)
  const read = page?.snapshotId && !isDiverted ? page : null
  const declared = (read?.snapshotId && run.corpus([read]).documentOf(read.snapshotId).doi) || null
  const implied = doi === null ? (declared ?? doiIn(url ?? '')) : null
  const record = implied === null ? given : await lookUpDoi(run, branch, implied)

  const isPaper = doi !== null || implied !== null || SCHOLARLY_INDEX.test(read?.source ?? '')
  if (read) return { page, isDiverted, record, isWrongDoi, copy: read, isAbstract: isPaper && isShortPage(read, run) }
  const copy = followsDoi && work ? await abstractOf(work, doi, run, branch) : null
  return { page, isDiverted, record, isWrongDoi, copy, isAbstract: true }
}

/** arXiv's page has only the abstract, and the paper lies beside it. */
async function readBest(address: string, run: RunContext, branch: Branch): Promise<Fetched> {
  const paper = ARXIV_ABSTRACT.test(address)
    ? await readPage(run, branch, address.replace(ARXIV_ABSTRACT, '$1/pdf/'), 'link')
    : null
  return paper?.snapshotId ? paper : readPage(run, branch, address, 'link')
}

async function abstractOf(
  { abstract, title, authors, year }: Work,
  doi: string,
  run: RunContext,
  branch: Branch,
): Promise<Source | null> {
  if (abstract === null) return null
  const published = year === null ? null : String(year)
  const saved = await saveAbstract(run, branch, {
    url: addressOfDoi(doi, 'https://api.crossref.org/works'),
    abstract,
    title,
    authors,
    published,
    doi,
  })
  return saved.snapshotId === null ? null : saved
}

function isShortPage(source: Source, run: RunContext): boolean {
  const passages = run.corpus([source]).passagesOf(source.snapshotId ?? '')
  const prose = passages.reduce((sum, { kind, text }) => sum + (kind === 'references' ? 0 : text.length), 0)
  return prose < SHORTEST_FULL_TEXT
}

function isFrontPage(address: string): boolean {
  const url = URL.parse(address)
  return url?.search === '' && /^\/(?:(?:index|home|default)(?:\.\w+)?|[a-z]{2}(?:-\w\w)?\/?)?$/i.test(url.pathname)
}

const QUOTED = /[“"‘]([^“”"]{12,})[”"’]/
/** In author-date styles the title follows the year. */
const AFTER_YEAR = /\(\d{4}[a-z]?\)\. (?:[^\s.]+ ){2}\p{L}/u
const FEWEST_TITLE_WORDS = 3

/** Whether an entry gives a title, and that is not the one registered for its DOI. Some styles give none. */
export function namesOtherTitle(
  entry: string,
  { title, authors, year }: Pick<Work, 'title' | 'authors' | 'year'>,
): boolean {
  const words = entry.replace(/\S*(?:https?:|10\.\d{4,9}\/)\S+/g, '')
  // A citation often leaves out the subtitle.
  const main = title.split(/[:?] /)[0] ?? title
  if (sharesTitle(title, words) || (unaccentedWords(main).length >= FEWEST_TITLE_WORDS && sharesTitle(main, words)))
    return false
  const parts = words.split(/[.,;()]/).filter((part) => !/\d{4}/.test(part) || part.length > 30)
  // A journal's name has capitals throughout, and so may a title. Only the author and the year tell those apart.
  if (
    QUOTED.test(words) ||
    AFTER_YEAR.test(words) ||
    parts.some((part) => (part.match(/ \p{Ll}{4,}/gu)?.length ?? 0) >= 2)
  )
    return true
  const family = unaccentedWords(authors[0] ?? '').at(-1)
  const isSameWork =
    family !== undefined && unaccentedWords(words).includes(family) && words.includes(String(year ?? ''))
  return (
    !isSameWork &&
    parts.some((part) => unaccentedWords(part).filter((word) => word.length > 2).length >= FEWEST_TITLE_WORDS)
  )
}
