/** A stretch of a paragraph, with the two kinds of formatting that change what it says. */
export interface Run {
  text: string
  isRaised?: boolean
  isStruck?: boolean
}

/** Struck-out words must not be quoted as what the document says. */
function struckOut(text: string): string {
  return `[struck out: ${text}]`
}

/** Without a sign, 10⁶ would read as 106. */
export function joinRuns(runs: readonly Run[]): string {
  const stretches: Run[] = []
  for (const run of runs.filter(({ text }) => text !== '')) {
    const last = stretches.at(-1)
    if (last && !last.isRaised === !run.isRaised && !last.isStruck === !run.isStruck) last.text += run.text
    else stretches.push({ ...run })
  }
  return stretches
    .map(({ text, isRaised, isStruck }) => {
      if (isStruck && text.trim() !== '') return struckOut(text)
      return isRaised && /^[-−–+]?\d/.test(text) ? `^${text}` : text
    })
    .join('')
}
