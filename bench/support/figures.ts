import { appendFileSync } from 'node:fs'

/** A row of the table that `npm run bench` prints. */
export interface Figure {
  measure: string
  value: number
  unit?: string
  /** From the same run. Left out for a count of faults, which needs none. */
  baseline?: { name: string; value: number }
  /** Speed and memory are held to a ratio, since the value depends on the machine. */
  target?: { of: 'value' | 'ratio' } & ({ least: number } | { most: number })
}

/** Hands a benchmark's figures to `scripts/bench.js`, which judges them against their targets. */
export function report(figures: Figure[]): void {
  const lines = figures.map((figure) => `${JSON.stringify(figure)}\n`).join('')
  if (process.env.BENCH_FIGURES) appendFileSync(process.env.BENCH_FIGURES, lines)
  else process.stdout.write(lines)
}

export function noFaults(measure: string, value: number): Figure {
  return { measure, value, target: { of: 'value', most: 0 } }
}
