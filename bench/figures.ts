import { join } from 'node:path'
import { z } from 'zod'
import { unmatchedFigures } from '../src/main/text/figures/match'
import { readLines } from './support/data'
import { report } from './support/figures'
import { seededRandom } from './support/random'

// How often does the check of numbers and dates flag a claim that people labelled supported, and how often does it
// catch one with a changed figure? The baseline looks for each run of digits anywhere in the evidence. Most
// unsupported claims are wrong in their words, which neither method reads.

const data = z.string().parse(process.argv.at(-1))
const row = z.object({ claim: z.string(), evidence: z.string(), label: z.string() })
type Claim = z.infer<typeof row>

const methods = {
  'figure check': ({ claim, evidence }: Claim) => unmatchedFigures(claim, [evidence]).length > 0,
  'digits as substrings': ({ claim, evidence }: Claim) =>
    (claim.match(/\d+/g) ?? []).some((digits) => !evidence.includes(digits)),
}

/** Changes one of the last two digits of one number, so that a year stays a plausible year. */
function withChangedFigure(original: Claim, random: (below: number) => number): Claim {
  const { claim } = original
  const places = [...claim.matchAll(/\d(?=\d?(?!\d))/g)]
  const index = places[random(places.length)]?.index ?? 0
  const others = '123456789'.replace(claim.charAt(index), '')
  return { ...original, claim: claim.slice(0, index) + others.charAt(random(others.length)) + claim.slice(index + 1) }
}

function rate(claims: Claim[], flags: (claim: Claim) => boolean): string {
  const count = claims.filter(flags).length
  return `${count}/${claims.length} (${((100 * count) / claims.length).toFixed(1)}%)`
}

console.table(
  ['wice', 'scifact'].flatMap((set) => {
    const claims = readLines(join(data, 'claims', `${set}.jsonl`), row)
    const supported = claims.filter(({ label }) => label === 'supported')
    const unsupported = claims.filter(({ label }) => label !== 'supported')
    const random = seededRandom(1)
    // A claim that is flagged already would count as caught whatever the change.
    const changed = supported
      .filter((claim) => /\d/.test(claim.claim) && !Object.values(methods).some((flags) => flags(claim)))
      .map((claim) => withChangedFigure(claim, random))
    const [ours = NaN, plain = NaN] = Object.values(methods).map((flags) => changed.filter(flags).length)
    report([
      {
        measure: `${set}: changed figures caught, of ${changed.length}`,
        value: ours,
        baseline: { name: 'digits as substrings', value: plain },
      },
    ])
    return Object.entries(methods).map(([method, flags]) => {
      const started = performance.now()
      return {
        set,
        method,
        'supported flagged': rate(supported, flags),
        'unsupported flagged': rate(unsupported, flags),
        'changed figure caught': rate(changed, flags),
        'ms a claim': Number(((performance.now() - started) / (claims.length + changed.length)).toFixed(2)),
      }
    })
  }),
)
