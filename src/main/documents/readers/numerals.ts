const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 }

/** A list item's number in the style of `sample`: a, A, i or I, and otherwise in figures. */
export function numeral(value: number, sample: string | undefined): string {
  if (!sample || !/^[ai]$/i.test(sample) || !(value >= 1 && value < 4000)) return String(value)
  const lower = /a/i.test(sample) ? letters(value) : roman(value)
  return /[AI]/.test(sample) ? lower.toUpperCase() : lower
}

function letters(value: number): string {
  return String.fromCharCode(97 + ((value - 1) % 26)).repeat(Math.ceil(value / 26))
}

function roman(value: number): string {
  const [sign, worth] = Object.entries(ROMAN).find(([, amount]) => amount <= value) ?? []
  return sign && worth ? sign + roman(value - worth) : ''
}
