const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  // BibTeX counts even escaped braces.
  '{': '\\textbraceleft{}',
  '}': '\\textbraceright{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '−': '\\textminus{}',
  '°': '\\textdegree{}',
  '–': '--',
  '—': '---',
  ...Object.fromEntries(['#', '$', '%', '&', '_'].map((sign) => [sign, `\\${sign}`])),
}

/** Letters that are no plain letter with an accent. Their commands also spell them in ASCII. */
const LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  Æ: 'AE',
  œ: 'oe',
  Œ: 'OE',
  ø: 'o',
  Ø: 'O',
  ł: 'l',
  Ł: 'L',
  ı: 'i',
}

const ACCENTS: Record<string, string> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0304': '=',
  '\u0306': 'u',
  '\u0307': '.',
  '\u0308': '"',
  '\u030A': 'r',
  '\u030B': 'H',
  '\u030C': 'v',
  '\u0327': 'c',
  '\u0328': 'k',
}

/** Text that LaTeX prints as it stands. Accents become commands, which BibTeX sorts rightly; other scripts stay UTF-8. */
export function toLatex(text: string): string {
  return text.normalize('NFC').replace(/[^a-z\d ]/giu, (character) => {
    if (character in LETTERS) return `{\\${LETTERS[character]}}`
    const [, letter, mark = ''] = /^([a-zA-Z])(\p{M})$/u.exec(character.normalize('NFD')) ?? []
    return mark in ACCENTS ? `{\\${ACCENTS[mark]}{${letter}}}` : (COMMANDS[character] ?? character)
  })
}

export function asciiOf(text: string): string {
  return text.normalize('NFD').replace(/\P{ASCII}/gu, (character) => LETTERS[character] ?? '')
}
