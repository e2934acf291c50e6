const MOST_RANGES_NAMED = 8

/** "3 and 4", "1–9 and 12". `numbers` are in order. */
export function listOfRanges(numbers: readonly number[], nameOf: (number: number) => string = String): string {
  const runs: number[][] = []
  for (const number of numbers) {
    if (runs.at(-1)?.at(-1) === number - 1) runs.at(-1)?.push(number)
    else runs.push([number])
  }
  const names = runs.flatMap((run) =>
    run.length > 2 ? `${nameOf(run[0] ?? 0)}–${nameOf(run.at(-1) ?? 0)}` : run.map(nameOf),
  )
  const named = names.length > MOST_RANGES_NAMED ? [...names.slice(0, MOST_RANGES_NAMED), 'others'] : names
  return new Intl.ListFormat('en-GB').format(named)
}
