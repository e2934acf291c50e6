/** @typedef {import('../../bench/support/figures.ts').Figure & { benchmark: string }} Row */

const HEADER = ['Benchmark', 'Measure', 'Footnote', 'Baseline', 'Ratio', 'Target']

/**
 * @param {Row} row
 * @returns {boolean}
 */
export function missesTarget(row) {
  const { target } = row
  if (!target) return false
  const value = target.of === 'ratio' ? ratioOf(row) : row.value
  // A figure that could not be measured is null or NaN, and meets nothing.
  return typeof value !== 'number' || !('least' in target ? value >= target.least : value <= target.most)
}

/**
 * As Markdown, aligned for a terminal.
 * @param {Row[]} rows
 * @returns {string}
 */
export function renderTable(rows) {
  const lines = [HEADER, ...rows.map(cellsOf)]
  const widths = HEADER.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)))
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  )
  return lines
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n')
}

/**
 * @param {Row} row
 * @returns {string[]}
 */
function cellsOf(row) {
  const { benchmark, measure, value, unit, baseline, target } = row
  /** @param {number} number */
  const withUnit = (number) => `${rounded(number)}${unit ? ` ${unit}` : ''}`
  const ratio = ratioOf(row)
  const bound = target && ('least' in target ? `≥ ${rounded(target.least)}` : `≤ ${rounded(target.most)}`)
  return [
    benchmark,
    measure,
    withUnit(value),
    baseline ? `${withUnit(baseline.value)}, ${baseline.name}` : '',
    Number.isFinite(ratio) ? `${ratio.toFixed(2)}×` : '',
    target ? `${bound}${target.of === 'ratio' ? '×' : ''}${missesTarget(row) ? ', **missed**' : ''}` : '',
  ]
}

/**
 * @param {Row} row
 * @returns {number}
 */
function ratioOf({ value, baseline }) {
  return (value ?? NaN) / (baseline?.value ?? NaN)
}

/**
 * @param {number | null} number
 * @returns {string}
 */
function rounded(number) {
  if (number === null) return 'none'
  return number.toLocaleString('en-US', number >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 })
}
