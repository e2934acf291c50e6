import type { Database } from '../../store/database'
import { textOfSnapshot } from '../../store/library/snapshots'
import type { SourceRange } from '../../text/evidence'

/** A letter or digit of a script that puts spaces between its words. */
const IN_WORD = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]]`
/** Marks that a keyboard and a typesetter write differently. */
const ALIKE = ["'‘’", '"“”', '-‐‑–−']

/**
 * Every place where `wanted` stands, in the order of `snapshotIds` and then of the text. Case, line breaks and the
 * style of quotation marks and dashes are ignored. It never matches part of a word, so "EPS" is not in "steps".
 */
export function findExact(db: Database, wanted: string, snapshotIds: string[]): SourceRange[] {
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
