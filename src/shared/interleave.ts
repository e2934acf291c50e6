/** The first of each list, then the second of each, and so on, so that cutting the end costs every list alike. */
export function interleave<Item>(lists: Item[][]): Item[] {
  return lists
    .flatMap((list) => list.map((item, rank) => ({ item, rank })))
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ item }) => item)
}
