/** From 0: a to z, then aa. */
export function lettersFor(index: number): string {
  return (index < 26 ? '' : lettersFor(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26))
}
