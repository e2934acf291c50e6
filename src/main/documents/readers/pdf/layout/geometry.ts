/** Text on one baseline, in points, in a frame turned so that lines run rightwards and follow downwards. */
export interface Span {
  text: string
  left: number
  right: number
  baseline: number
  /** Of a table's row that is taller than one line. */
  top?: number
  size: number
  font: string
  /** The file has a space before it, however narrow the gap looks. */
  followsSpace?: boolean
}

/** Runs with no more than a word space between them: a line of a column, or of a table cell. */
export interface Fragment extends Span {
  /** Its place in the order of drawing, which most programs make the order of reading. */
  order: number
  /** No other font has a share in it. */
  isOneFont: boolean
  /** Of one that stands for a whole row of a ruled table. */
  cells?: (string | null)[]
  opensTable?: boolean
}

/** The fragments that share a baseline, from left to right. Never empty. */
export interface Band {
  baseline: number
  size: number
  fragments: Fragment[]
}

/** Sorts fragments into bands, from the top down. */
export function bandsOf(fragments: readonly Fragment[]): Band[] {
  const bands: Band[] = []
  for (const fragment of fragments.toSorted((a, b) => a.baseline - b.baseline)) {
    const band = bands.at(-1)
    if (band && fragment.baseline - band.baseline < 0.45 * Math.min(band.size, fragment.size)) {
      band.fragments.push(fragment)
      band.size = Math.max(band.size, fragment.size)
    } else bands.push({ baseline: fragment.baseline, size: fragment.size, fragments: [fragment] })
  }
  for (const band of bands) band.fragments.sort((a, b) => a.left - b.left)
  return bands
}

export function fragmentsIn(bands: readonly Band[]): Fragment[] {
  // This runs for every gutter tried, and `flatMap` is several times slower.
  const all: Fragment[] = []
  for (const { fragments } of bands) for (const fragment of fragments) all.push(fragment)
  return all
}

/** Cuts wherever everything above was drawn before everything below. */
export function splitByDrawing(bands: readonly Band[]): Band[][] {
  const groups: { bands: Band[]; lastDrawn: number }[] = []
  for (const band of bands) {
    let firstDrawn = Infinity
    let group = { bands: [band], lastDrawn: -Infinity }
    for (const { order } of band.fragments) {
      firstDrawn = Math.min(firstDrawn, order)
      group.lastDrawn = Math.max(group.lastDrawn, order)
    }
    for (let above = groups.at(-1); above && above.lastDrawn > firstDrawn; above = groups.at(-1)) {
      groups.pop()
      above.bands.push(...group.bands)
      group = { bands: above.bands, lastDrawn: Math.max(above.lastDrawn, group.lastDrawn) }
    }
    groups.push(group)
  }
  return groups.map((group) => group.bands)
}

/** The value that covers the most text. */
export function dominant<Item extends { text: string }, Value>(
  items: readonly Item[],
  valueOf: (item: Item) => Value,
): Value | undefined {
  if (items.length === 1 && items[0]) return valueOf(items[0])
  const lengths = new Map<Value, number>()
  for (const item of items) {
    const value = valueOf(item)
    lengths.set(value, (lengths.get(value) ?? 0) + item.text.length)
  }
  let [best, most]: [Value | undefined, number] = [undefined, -1]
  for (const [value, length] of lengths) if (length > most) [best, most] = [value, length]
  return best
}

export function shareOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length
}

export function isSameSize(a: number, b: number): boolean {
  return Math.abs(a - b) <= 0.07 * Math.max(a, b)
}

export function isRightToLeft(text: string): boolean {
  const count = text.match(/[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/g)?.length ?? 0
  return count > 0 && count * 2 > (text.match(/[A-Za-z]/g)?.length ?? 0)
}
