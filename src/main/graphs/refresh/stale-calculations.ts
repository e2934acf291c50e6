import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { checkCalculation, unmatchedFigures } from '../../claims/figures/check'
import { givenBy } from '../../claims/verdicts'
import { formatResult } from '../../text/figures/arithmetic'
import type { Anchor } from '../../workflows/refresh/anchors'
import { dependencesOf } from '../../workflows/refresh/lost-figures'

const OPERATOR = /[-+*×·/÷^()−–]/g

/** The report's calculations whose inputs have changed, or come from one that has, each with the citations at fault. */
export function staleCalculations(
  claims: { sentence: Sentence; own: Anchor[] }[],
  anchors: Anchor[],
): Map<string, Anchor[]> {
  const edited = anchors.filter(({ quoted, around }) => [...quoted, ...around].some(({ was, now }) => was !== now))
  const stale = new Map<string, Anchor[]>()
  if (edited.length === 0) return stale
  const uses = claims.flatMap((claim) => (claim.sentence.calculations ?? []).map((sum) => ({ ...claim, sum })))
  const sums = [...new Set(uses.map(({ sum }) => sum))]
  const derivationsFrom = (isNow: (anchor: Anchor) => boolean): Map<string, number> => {
    const texts = anchors.flatMap((anchor) =>
      [...anchor.quoted, ...anchor.around].map(({ was, now }) => (isNow(anchor) ? now : was)),
    )
    return new Map(givenBy(texts, sums).derivations.map(({ calculation, value }) => [calculation, value]))
  }
  const values = derivationsFrom(() => false)

  for (const sum of sums) {
    // A summary restates a result, so the inputs are sought where any sentence that uses it looks.
    const users = uses.filter((use) => use.sum === sum)
    const own = [...new Set(users.flatMap((use) => use.own))]
    const inputs = inputsOf(sum)
    const words = users.map(({ sentence }) => textOf(sentence)).join(' ')
    const lost = dependencesOf(words, inputs, own, anchors).filter(
      ({ figure, on, isLost }) => isLost && (own.includes(on) || !isConstantIn(sum, figure)),
    )
    if (lost.length > 0) stale.set(sum, [...new Set(lost.map(({ on }) => on))])
  }
  // The arithmetic may leave out a scale, as "4.2 - 3.1" does of millions. Only working it out again shows that.
  for (const anchor of values.size > stale.size ? edited : []) {
    const still = derivationsFrom((other) => other.old.snapshotId === anchor.old.snapshotId)
    for (const sum of values.keys()) if (!still.has(sum) && !stale.has(sum)) stale.set(sum, [anchor])
  }
  const quotes = anchors.flatMap(({ quoted }) => quoted.map(({ was }) => was))
  // What is added to a map is visited by a loop over it, so this follows a chain of any length.
  for (const [sum, causes] of stale) {
    const value = values.get(sum)
    if (value === undefined) continue
    for (const other of sums) {
      const inputs = unmatchedFigures(inputsOf(other), quotes)
      const isFed = unmatchedFigures(inputs.join(' ; '), [formatResult(value)]).length < inputs.length
      if (isFed && !stale.has(other)) stale.set(other, causes)
    }
  }
  return stale
}

/** Set apart, so that "12 / 5" is read as neither a date nor a ratio. */
function inputsOf(sum: string): string {
  return sum.replace(/[=≈][^=≈]*$/, '').replace(OPERATOR, ' ; ')
}

/** The 12 that turns years into months rests on no source. */
function isConstantIn(sum: string, figure: string): boolean {
  return checkCalculation(
    sum,
    unmatchedFigures(inputsOf(sum), []).filter((input) => input !== figure),
  ).ok
}
