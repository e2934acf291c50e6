/** Null for an empty field. What is not plainly a number is NaN, which saving refuses: a cap is never guessed at. */
export function amountOf(typed: string): number | null {
  const text = typed.trim()
  if (text === '') return null
  const digits = /^\$?([1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|\d+\.?\d*|\.\d+)$/.exec(text)?.[1]
  return Number(digits?.replaceAll(',', ''))
}
