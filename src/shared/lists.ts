/** Splits a list before each item that `opensGroup`, which is also given the group so far. */
export function splitBefore<Item>(
  items: Iterable<Item>,
  opensGroup: (item: Item, group: readonly [Item, ...Item[]]) => boolean,
): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = []
  for (const item of items) {
    const last = groups.at(-1)
    if (last && !opensGroup(item, last)) last.push(item)
    else groups.push([item])
  }
  return groups
}
