import katex from 'katex'
import { element, type Markup } from './markup'

/** Where each alphabet's "A" is in Unicode, and those of its letters that were placed earlier. */
const ALPHABETS: Record<string, { start: number; strays: string }> = {
  bold: { start: 0x1d400, strays: '' },
  'bold-italic': { start: 0x1d468, strays: '' },
  script: { start: 0x1d49c, strays: 'ℬℰℱℋℐℒℳℛℯℊℴ' },
  fraktur: { start: 0x1d504, strays: 'ℭℌℑℜℨ' },
  'double-struck': { start: 0x1d538, strays: 'ℂℍℕℙℚℝℤ' },
}
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'
const SYMBOLS_IN_A_LINE = 50

/** TeX that cannot be read is shown as code. */
export function mathOf(tex: string, displayMode: boolean): Markup {
  try {
    const mathMl = katex.renderToString(tex, {
      displayMode,
      output: 'mathml',
      strict: 'ignore',
      trust: false,
      maxSize: 20,
    })
    // MathML never breaks a line by itself.
    const isLong = !mathMl.includes('<mtable') && mathMl.split(/<m[ino]\b/).length > SYMBOLS_IN_A_LINE
    return element('span', { class: isLong && 'long' }, { html: withOwnLetters(mathMl) })
  } catch {
    return element('code', {}, tex)
  }
}

/** Chromium ignores `mathvariant`, and would show ℝ as R. */
function withOwnLetters(mathMl: string): string {
  return mathMl.replace(/<mi mathvariant="([a-z-]+)">([A-Za-z])</g, (whole, variant: string, letter: string) => {
    const alphabet = ALPHABETS[variant]
    if (!alphabet) return whole
    const stray = alphabet.strays.split('').find((each) => each.normalize('NFKC') === letter)
    return `<mi>${stray ?? String.fromCodePoint(alphabet.start + LETTERS.indexOf(letter))}<`
  })
}
