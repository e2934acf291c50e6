export interface SortKey {
  text: string
  /** What the text comes to, where that is a number. */
  amount?: number
}

/** Amounts in order, then the other texts. Items without a key go last either way, and equals keep their order. */
export function sortBy<Item>(items: Item[], keyOf: (item: Item) => SortKey | null, isDescending: boolean): Item[] {
  const { compare } = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' })
  const rankOf = (key: SortKey | null): number => (key === null ? 2 : key.amount === undefined ? 1 : 0)
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null || rankOf(a) !== rankOf(b)) return rankOf(a) - rankOf(b)
      const rising = (a.amount ?? 0) - (b.amount ?? 0) || compare(a.text, b.text)
      return isDescending ? -rising : rising
    })
    .map(({ item }) => item)
}
