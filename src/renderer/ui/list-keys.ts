const PAGE_ROWS = 10

/** The row that a key goes to from `index`, in a list of `count`. Undefined for a key that moves nothing. */
export function rowAfterKey(key: string, index: number, count: number): number | undefined {
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS, Home: -count, End: count }[key]
  return step && Math.max(0, Math.min(count - 1, index + step))
}
