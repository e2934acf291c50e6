// Checks the syntax of a page's drawing instructions, since PDFium skips what it cannot parse and says nothing.
// Every page goes through this, so it works on bytes, and holds a word as the number that its letters spell.
const OPERATORS = new Set(
  (
    `b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EI EMC ET EX f F f* G g gs h i ID j J K k l m M MP n q Q re RG rg ` +
    `ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' " true false null`
  )
    .split(' ')
    .map(codeOf),
)
const [BT, ET, BX, EX, DO, ID] = ['BT', 'ET', 'BX', 'EX', 'Do', 'ID'].map(codeOf)
const [OPEN, CLOSE, ESCAPE, SLASH, PERCENT, LESS] = ['(', ')', '\\', '/', '%', '<'].map(codeOf)
const ENDS_WORD = setOf('\0\t\n\f\r ()<>[]{}/%')
/** Spaces, brackets, and the characters of numbers. */
const IS_SKIPPED = setOf('\0\t\n\f\r )>[]{}0123456789.+-')

export interface ContentSyntax {
  /** It ends inside a string, a picture or a block of text. */
  isCutOff: boolean
  /** How many of its words are no operator. */
  strayWords: number
  /** The names of the forms and pictures that it draws. */
  drawn: Set<string>
}

export function syntaxOf(content: Buffer): ContentSyntax {
  const drawn = new Set<string>()
  let [at, nameStart, nameEnd, strayWords] = [0, 0, 0, 0]
  let [isInText, isExtended] = [false, false]
  while (at < content.length) {
    const first = content[at++] ?? 0
    if (IS_SKIPPED[first]) continue
    if (first === OPEN) at = endOfString(content, at)
    else if (first === PERCENT) while (at < content.length && content[at] !== 10 && content[at] !== 13) at++
    else if (first === LESS) at = content[at] === LESS ? at + 1 : content.indexOf(62, at) + 1 || Infinity
    else {
      const start = at - 1
      let word = first
      while (at < content.length && !ENDS_WORD[content[at] ?? 0]) word = withLetter(word, content[at++] ?? 0)
      if (first === SLASH) [nameStart, nameEnd] = [start, at]
      else if (word === BT || word === ET) isInText = word === BT
      else if (word === BX || word === EX) isExtended = word === BX
      else if (word === DO) drawn.add(content.toString('latin1', nameStart, nameEnd))
      else if (word === ID) at = endOfPicture(content, at)
      else if (!isExtended && !OPERATORS.has(word)) strayWords++
    }
  }
  return { isCutOff: isInText || at === Infinity, strayWords, drawn }
}

function endOfString(content: Buffer, start: number): number {
  for (let at = start, depth = 1; at < content.length; at++) {
    const byte = content[at]
    if (byte === ESCAPE) at++
    else if (byte === OPEN) depth++
    else if (byte === CLOSE && --depth === 0) return at + 1
  }
  return Infinity
}

/** A picture's bytes may spell its closing word by chance, but text is unlikely to follow then. */
function endOfPicture(content: Buffer, start: number): number {
  for (let at = content.indexOf('EI', start); at >= 0; at = content.indexOf('EI', at + 1)) {
    if (/^(?:\s[\s -~]*)?$/.test(content.toString('latin1', at + 2, at + 12))) return at + 2
  }
  return Infinity
}

function withLetter(word: number, letter: number): number {
  return ((word << 8) | letter) & 0x3fffffff
}

function codeOf(word: string): number {
  return Buffer.from(word).reduce(withLetter, 0)
}

function setOf(characters: string): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(characters.includes(String.fromCharCode(byte))))
}
