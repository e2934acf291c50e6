import { getDomain } from 'tldts'

export interface SourceIdentity {
  id: string
  url: string | null
  doi: string | null
  text: string
}

/** Sites that carry the work of unrelated authors, so that sharing one says nothing. */
const SCHOLARLY_SITES = new Set(
  `doi.org arxiv.org biorxiv.org medrxiv.org ssrn.com osf.io zenodo.org hal.science openalex.org europepmc.org
  semanticscholar.org researchgate.net jstor.org core.ac.uk openreview.net aclanthology.org neurips.cc mlr.press
  nature.com science.org sciencedirect.com springer.com wiley.com tandfonline.com sagepub.com oup.com cambridge.org
  ieee.org acm.org acs.org aps.org iop.org plos.org pnas.org cell.com bmj.com thelancet.com nejm.org jamanetwork.com
  biomedcentral.com frontiersin.org mdpi.com elifesciences.org nber.org`.split(/\s+/),
)
const SCHOLARLY_HOST = /(?:^|\.)ncbi\.nlm\.nih\.gov$/

/** Scripts without spaces are compared by character. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]+/gv
const SHINGLE_TOKENS = 5
/** A copy shows in its opening; reading no further keeps books quick. */
const COMPARED_CHARACTERS = 100_000
/** The share of the shorter text that the longer must hold. Stories that only share quotations stay well below. */
const COPIED_SHARE = 0.5
/** Below this, a shared passage may be a stock phrase or one quotation. */
const FEWEST_SHARED_SHINGLES = 25

/** Maps each id to the first id of its family: the sources that share a site, a DOI or most of their text. */
export function familiesOf(sources: SourceIdentity[]): Map<string, string> {
  const parents = sources.map((_, index) => index)
  function rootOf(index: number): number {
    const parent = parents[index] ?? index
    return parent === index ? index : rootOf(parent)
  }

  const prints = sources.map((source) => ({
    keys: keysOf(source),
    text: source.text.trim(),
    shingles: shinglesOf(source.text),
  }))
  prints.forEach((print, index) => {
    prints.slice(0, index).forEach((earlier, earlierIndex) => {
      const roots = [rootOf(index), rootOf(earlierIndex)]
      if (roots[0] === roots[1]) return
      const related =
        print.keys.some((key) => earlier.keys.includes(key)) ||
        (print.text !== '' && print.text === earlier.text) ||
        isCopy(print.shingles, earlier.shingles)
      if (related) parents[Math.max(...roots)] = Math.min(...roots)
    })
  })
  return new Map(sources.map(({ id }, index) => [id, sources[rootOf(index)]?.id ?? id]))
}

function keysOf({ url, doi }: SourceIdentity): string[] {
  const address = url === null ? null : URL.parse(url)
  const domain = address && getDomain(address.hostname, { allowPrivateDomains: true })
  const statedDoi = doi ?? (domain === 'doi.org' ? address?.pathname.replace(/%2f/gi, '/') : null)
  const bareDoi = statedDoi?.match(/10\.\d+\/\S+/)?.[0].toLowerCase()
  const keys = bareDoi === undefined ? [] : [`doi ${bareDoi}`]
  if (!address?.host) return keys
  if (domain === null || domain.endsWith('.localhost')) return [...keys, `host ${address.host}`]
  const scholarly = bareDoi !== undefined || SCHOLARLY_SITES.has(domain) || SCHOLARLY_HOST.test(address.hostname)
  return [...keys, scholarly ? `paper ${domain} ${paperPath(address)}` : `site ${domain}`]
}

/** An arXiv paper's abstract, PDF and versions are one paper. */
function paperPath({ pathname, search }: URL): string {
  return /^\/(?:abs|pdf|html)\/(.+?)(?:v\d+)?(?:\.pdf)?$/.exec(pathname)?.[1] ?? pathname.replace(/\/$/, '') + search
}

/** The distinct hashes of every run of a few tokens, sorted. */
function shinglesOf(text: string): Int32Array {
  const tokens = text.slice(0, COMPARED_CHARACTERS).normalize('NFKC').toLowerCase().match(TOKEN) ?? []
  const hashes = tokens.map(hashOf)
  const shingles = new Int32Array(Math.max(0, hashes.length - SHINGLE_TOKENS + 1)).map((_, start) => {
    let hash = 0
    for (let offset = 0; offset < SHINGLE_TOKENS; offset++) hash = mixed(hash, hashes[start + offset] ?? 0)
    return hash
  })
  return shingles.sort().filter((hash, index) => hash !== shingles[index - 1])
}

function hashOf(token: string): number {
  let hash = 1
  for (let index = 0; index < token.length; index++) hash = mixed(hash, token.charCodeAt(index))
  return hash
}

function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1)
  return product ^ (product >>> 15)
}

function isCopy(first: Int32Array, second: Int32Array): boolean {
  let shared = 0
  for (let i = 0, j = 0; i < first.length && j < second.length;) {
    const difference = (first[i] ?? 0) - (second[j] ?? 0)
    if (difference === 0) shared++
    if (difference <= 0) i++
    if (difference >= 0) j++
  }
  return shared >= FEWEST_SHARED_SHINGLES && shared >= COPIED_SHARE * Math.min(first.length, second.length)
}
