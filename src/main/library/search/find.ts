import { HIGHLIGHTED, zoteroTextAt } from '@shared/contract/zotero'
import type { Database } from '../../store/database'
import { findPassage } from '../../store/library/passages'
import { findSnapshotHead, pagesOfSnapshot, textOfSnapshot, zoteroItemOf } from '../../store/library/snapshots'
import type { SourceRange } from '../../text/evidence'
import type { Corpus } from '../corpus'
import { locatorOf } from '../locators'

/** A letter or digit of a script that puts spaces between its words. */
const IN_WORD = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]]`
/** Marks that a keyboard and a typesetter write differently. */
const ALIKE = ["'‘’", '"“”', '-‐‑–−']

/** How many characters an occurrence is shown with, on each side. */
const AROUND = 120

interface Occurrence extends SourceRange {
  page: number | null
  locator: string | null
  /** The words found, with the rest of their line as far as it is near. */
  text: string
}

/** How often `wanted` stands in these snapshots, as `findExact` counts, and the first `limit` places. */
export function findIn(
  corpus: Corpus,
  wanted: string,
  within: string[],
  limit: number = Infinity,
): { total: number; hits: Occurrence[] } {
  const { db } = corpus
  const ranges = withoutHighlighted(corpus, findExact(db, wanted, within))
  const hits = [...Map.groupBy(ranges.slice(0, limit), ({ snapshotId }) => snapshotId)].flatMap(([id, own]) => {
    const [text, pages] = [textOfSnapshot(db, id), pagesOfSnapshot(db, id)]
    const format = findSnapshotHead(db, id)?.format ?? ''
    return own.map((range) => {
      const { start, end } = range
      const page = pages.findLast((other) => other.start <= start)?.page ?? null
      // A heading or a header row is in no passage, and belongs to the one after it.
      const passage = findPassage(db, range)
      const holder = passage && (start < passage.end ? passage : corpus.passageAfter(passage))
      const locator = locatorOf(format, { section: null, sentences: [], ...holder, page }, range)
      const before = text
        .slice(Math.max(0, start - AROUND), start)
        .replace(start > AROUND ? /^.*\n|^\S*/s : /^.*\n/s, '')
      const after = text.slice(end, end + AROUND).replace(end + AROUND < text.length ? /\n.*|\S*$/s : /\n.*/s, '')
      return { ...range, page, locator, text: (before + text.slice(start, end) + after).trim() }
    })
  })
  return { total: ranges.length, hits }
}

/** Drops what the user's highlights only repeat of a file that is among the ranges too. */
function withoutHighlighted(corpus: Corpus, ranges: SourceRange[]): SourceRange[] {
  const { db } = corpus
  const sourceOf = new Map(corpus.sources.map(({ snapshotId, source }) => [snapshotId, source]))
  const bySnapshot = Map.groupBy(ranges, ({ snapshotId }) => snapshotId)
  const { lists = [], others = [] } = Object.groupBy(bySnapshot.keys(), (id) =>
    zoteroTextAt(sourceOf.get(id) ?? '') === 'highlights' ? 'lists' : 'others',
  )
  if (lists.length === 0) return ranges
  const items = new Set(others.map((id) => zoteroItemOf(db, id)))
  return [...bySnapshot].flatMap(([id, own]) => {
    if (!lists.includes(id) || !items.has(zoteroItemOf(db, id))) return own
    const text = textOfSnapshot(db, id)
    return own.filter(({ start }) => !text.startsWith(HIGHLIGHTED, text.lastIndexOf('\n', start) + 1))
  })
}

/**
 * Every place where `wanted` stands, in the order of `snapshotIds` and then of the text. Case, line breaks and the
 * style of quotation marks and dashes are ignored. It never matches part of a word, so "EPS" is not in "steps".
 */
function findExact(db: Database, wanted: string, snapshotIds: string[]): SourceRange[] {
  const characters = Array.from(wanted.normalize().trim().replace(/\s+/g, ' '))
  if (characters.length === 0) return []
  const isInWord = (character: string = ''): boolean => new RegExp(IN_WORD, 'v').test(character)
  const before = isInWord(characters[0]) ? `(?<!${IN_WORD})` : ''
  const after = isInWord(characters.at(-1)) ? `(?!${IN_WORD})` : ''
  const pattern = new RegExp(before + characters.map(patternOf).join('') + after, 'giv')
  return snapshotIds.flatMap((snapshotId) =>
    Array.from(textOfSnapshot(db, snapshotId).matchAll(pattern), ({ index, 0: found }) => ({
      snapshotId,
      start: index,
      end: index + found.length,
    })),
  )
}

function patternOf(character: string): string {
  // The words of a phrase may stand in neighbouring cells.
  if (character === ' ') return String.raw`\s[\s\|]*`
  const forms = Array.from(ALIKE.find((marks) => marks.includes(character)) ?? character)
  const escaped = forms.map((form) => `\\u{${form.codePointAt(0)?.toString(16)}}`).join('')
  // A line may break after a hyphen, or anywhere in a script without spaces.
  return /[-\p{Lo}]/u.test(character) ? `[${escaped}](?:\\n(?=\\S))??` : `[${escaped}]`
}
