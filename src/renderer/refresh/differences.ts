import { diffArrays } from 'diff'

/** A number stays whole, so that 1,250 is not shown as differing from 1,300 in only a part. */
const PIECE = /\p{Nd}+(?:[.,]\p{Nd}+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+|\s+|[^]/gu

export interface Stretch {
  text: string
  differs: boolean
}

/** Each text in stretches, of which those that the other text lacks are marked. */
export function differencesOf(before: string, after: string): Record<'before' | 'after', Stretch[]> {
  const parts = diffArrays(before.match(PIECE) ?? [], after.match(PIECE) ?? [])
  const sideWithout = (other: 'added' | 'removed'): Stretch[] =>
    joined(
      parts
        .filter((part) => !part[other])
        .map(({ value, added, removed }) => ({ text: value.join(''), differs: added || removed })),
    )
  return { before: sideWithout('added'), after: sideWithout('removed') }
}

/** A space that both texts share does not break a run of differing words. */
function joined(stretches: Stretch[]): Stretch[] {
  const all: Stretch[] = []
  for (const [index, { text, differs }] of stretches.entries()) {
    const last = all.at(-1)
    const isMarked = differs || (text.trim() === '' && last?.differs === true && stretches[index + 1]?.differs === true)
    if (last?.differs === isMarked) last.text += text
    else all.push({ text, differs: isMarked })
  }
  return all
}
