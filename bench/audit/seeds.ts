import { crossrefPages } from '@testing/crossref'
import type { Page } from '@testing/web-server'
import type { Finding } from '@shared/audit/schema'
import { seededRandom } from '../support/random'
import { LABELLED } from './labelled'
import type { BenchSource } from './sources'

const OF_EACH_KIND = 12
const FIGURE = /(?<= \$?)[1-9]\d{1,2}(?=[ %])/
const WALLS: Page[] = [
  { status: 403 },
  { status: 401 },
  { status: 500 },
  '<html><head><title>Sign in</title></head><body><form><input type="password"></form>Sign in to continue.</body></html>',
]

export interface Seed {
  kind: string
  /** What the audit should find. Null for a sound sentence. */
  finding: Finding | null
  isMechanical: boolean
  text: string
  /** An address or a file. Null cites nothing. */
  target: string | null
  /** Words for its entry, where it must be cited through the reference list. */
  entry?: string
}

/** Sentences of the sources, as they are or with one fault each. It adds the pages that they need to `pages`. */
export function seedsOf(all: BenchSource[], pages: Record<string, Page>, urlOf: (path: string) => string): Seed[] {
  const random = seededRandom(8)
  const sources = all.filter(({ sentences }) => sentences.length >= 3)
  const targetOf = ({ name, page }: BenchSource): string => (page ? urlOf(`/${name}`) : name)
  const seeds: Seed[] = []
  const used = new Set<string>()

  /** Draws sentences until `make` has accepted enough, every third from a document. */
  function seed(
    kind: string,
    finding: Finding | null,
    make: (sentence: string, source: BenchSource, index: number) => Partial<Seed> | null,
    count: number = OF_EACH_KIND,
  ): void {
    for (let made = 0, tries = 0; made < count && tries < 100_000; tries++) {
      const pool = sources.filter(({ page }) => (page === null) === (made % 3 === 2))
      const source = pool[random(pool.length)]
      const text = source?.sentences[random(source.sentences.length)]
      const change = source && text && !used.has(text) ? make(text, source, made) : null
      if (!source || !text || !change) continue
      used.add(text)
      seeds.push({ kind, finding, isMechanical: true, text, target: targetOf(source), ...change })
      made++
    }
  }
  const quoting = (words: string[]): string => `The source speaks of “${words.join(' ')}” on this point.`
  const middleOf = (sentence: string): string[] => sentence.replaceAll(',', '').split(' ').slice(2, 10)
  const paper = (doi: string, source: BenchSource, title: string, retracted?: string): Partial<Seed> => {
    const url = urlOf(`/${(source.page ? source : sources[0])?.name}`)
    Object.assign(pages, crossrefPages({ [doi]: { title, retracted, url } }))
    return { target: `https://doi.org/${doi}`, entry: `Study Group (2019). ${source.title}.` }
  }
  const otherThan = (source: BenchSource): BenchSource | undefined =>
    sources.filter((other) => other !== source && other.page && other.title)[random(20)]

  seed('copied sentence', null, () => ({}), 3 * OF_EACH_KIND)
  seed('changed figure', 'misquoted', (text, source) => {
    const changed = String(Number(FIGURE.exec(text)?.[0]) * 3 + 7)
    return FIGURE.test(text) && !source.text.includes(changed) ? { text: text.replace(FIGURE, changed) } : null
  })
  seed('changed quotation', 'misquoted', (text) => ({
    text: quoting(middleOf(text).toSpliced(4, 0, 'hardly', 'ever')),
  }))
  seed('dead link', 'dead-link', (_, __, index) => {
    pages[`/removed-${index}`] = { status: index % 2 === 0 ? 404 : 410 }
    return { target: index % 4 === 3 ? `https://site-${index}.invalid/story` : urlOf(`/removed-${index}`) }
  })
  seed('walled or failing source', 'unreadable', (_, __, index) => {
    pages[`/walled-${index}`] = WALLS[index % WALLS.length] ?? ''
    return { target: urlOf(`/walled-${index}`) }
  })
  seed('DOI of another title', 'wrong-doi', (_, source, index) => {
    const title = otherThan(source)?.title
    return title && (source.title?.length ?? 0) > 25 ? paper(`10.5555/other.${index}`, source, title) : null
  })
  seed('retracted', 'retracted', (_, source, index) =>
    source.title ? paper(`10.5555/retracted.${index}`, source, source.title, '2022-06-01') : null,
  )
  seed('right DOI', null, (_, source, index) =>
    (source.title?.length ?? 0) > 25 ? paper(`10.5555/right.${index}`, source, source.title ?? '') : null,
  )
  seed('number not in the list', 'no-entry', (text, _, index) => ({ text: `${text}[${900 + index}]`, target: null }))
  seed('uncited', 'uncited', () => ({ target: null }))
  seed(
    'sentence of another source',
    'unsupported',
    (_, source) => {
      const other = otherThan(source)
      return other ? { target: targetOf(other), isMechanical: false } : null
    },
    2 * OF_EACH_KIND,
  )

  for (const [name, supported, unsupported] of LABELLED) {
    const source = all.find((one) => one.name === name)
    if (!source) continue
    const common = { isMechanical: false, target: targetOf(source) }
    seeds.push({ ...common, kind: 'paraphrase, supported', finding: null, text: supported })
    seeds.push({ ...common, kind: 'paraphrase, unsupported', finding: 'unsupported', text: unsupported })
  }
  return seeds
}

/** A paragraph for each seed, cited in four styles in turn. */
export function reportOf(seeds: Seed[]): string {
  const entries: string[] = []
  const notes: string[] = []
  const paragraphs = seeds.map(({ text, target, entry }, index) => {
    if (target === null) return text
    const open = text.slice(0, -1)
    const style = entry === undefined ? index % 4 : 0
    if (style === 0) return `${text}[${entries.push(`[${entries.length + 1}] ${entry ?? 'Online.'} ${target}`)}]`
    if (style === 1)
      return `${open} ([source](${target}${target.startsWith('http') ? '?utm_source=chat#:~:text=a' : ''})).`
    if (style === 2) return `${text}[^${notes.push(`[^${notes.length + 1}]: See [this](${target}).`)}]`
    const name = `Author${index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit)))}`
    entries.push(`${name}, A. (2019). Online. ${target}`)
    return `${open} (${name} et al., 2019).`
  })
  return ['# A seeded report', ...paragraphs, '## References', ...entries, ...notes].join('\n\n')
}
