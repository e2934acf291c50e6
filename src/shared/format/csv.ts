export function csvOf(rows: readonly (readonly (string | number | boolean | null)[])[]): string {
  return rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('')
}

/** A spreadsheet runs text that begins like a formula, and may split a line at a semicolon or a tab. */
export function cellOf(value: string | number | boolean | null): string {
  if (typeof value !== 'string') return value === null ? '' : String(Number(value))
  const text = value.replace(/[\p{Cc}\s]+/gu, ' ').replace(/(?<=^|;)(?=[ "]*[=+\-@＝＋－＠])/g, "'")
  return `"${text.replaceAll('"', '""')}"`
}
