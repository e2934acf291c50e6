/** The zero of each script whose digits are read: Arabic, Persian, the Indic scripts, Thai, subscript, full-width. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xbe6, 0xe50, 0x2080, 0xff10]

const MARKS: Record<string, string> = {
  '٫': '.',
  '٬': ',',
  '٪': '%',
  '％': '%',
  '／': '/',
  '－': '-',
  '−': '-',
  '‐': '-',
  '‑': '-',
  '‒': '-',
  '–': '-',
  '’': "'",
  '⁄': '/',
}

/** Folds digits, dashes and spaces to ASCII. The length is kept, so offsets hold in the original. */
export function plainDigits(text: string): string {
  return (
    text
      // Between ASCII digits, a full-width comma ends a Chinese clause.
      .replace(/(?<=[０-９])，(?=[０-９])/g, ',')
      .replace(/(?<=[\d０-９])[．·](?=[\d０-９])/g, '.')
      .replace(/[^ -~\p{L}]/gu, plainCharacter)
  )
}

function plainCharacter(character: string): string {
  if (/\p{Zs}/u.test(character)) return ' '
  const code = character.charCodeAt(0)
  const zero = ZEROS.find((first) => code >= first && code <= first + 9)
  return zero === undefined ? (MARKS[character] ?? character) : String(code - zero)
}
