import { childrenOf, textOf, type XmlElement } from './xml/tree'

const TOKEN = /^(?:mi|mn|mo|ms|mtext)$/
const NOT_SHOWN = /^(?:annotation(?:-xml)?|mphantom|none|mprescripts)$/
/** Function application, and invisible times, comma and plus. */
const INVISIBLE_OPERATOR = /[\u2061-\u2064]/g
const RELATION = /^[=≠<>≤≥≈≡∼≃∝→←↔⇒⇔∈∉⊂⊆]$/
/** One number, word or sign, or one pair of brackets, needs no brackets around it. */
const SIMPLE = /^(?:\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|.|\([^()]*\)|\[[^[\]]*\])$/u
const RAISED_SIGN = /^[′″‴'*∗†‡°]+$/
/** Marks the ends of a fraction, a script or a root, which a neighbouring letter or digit would seem to be part of. */
const EDGE = '\uFDD0'
const ACCENTS = new Map(
  Object.entries({
    '^ˆ': '\u0302',
    '~˜': '\u0303',
    '¯‾―_': '\u0304',
    '˙': '\u0307',
    '¨': '\u0308',
    '→': '\u20D7',
  }).flatMap(([signs, accent]) => Array.from(signs, (sign): [string, string] => [sign, accent])),
)

/** A MathML formula on one line, such as `3×10^6`, `(a+b)/2`, `x_i` or `√(x+1)`. */
export function formulaOf(math: XmlElement): string {
  return lineOf(math)
    .replace(/(?<=[\p{L}\p{N}])\uFDD0+(?=[\p{L}\p{N}(])/gu, ' ')
    .replaceAll(EDGE, '')
    .replace(/\s+/g, ' ')
    .trim()
}

function lineOf(element: XmlElement): string {
  const { name, attributes } = element
  if (NOT_SHOWN.test(name)) return ''
  const children = childrenOf(element)
  if (TOKEN.test(name) || children.length === 0) return tokenOf(element)
  const parts = children.map(lineOf)
  const [first = '', second = '', third = ''] = parts
  switch (name) {
    case 'msup':
      return (/^m(?:frac|sqrt|sup)$/.test(children[0]?.name ?? '') ? grouped(first) : first) + script('^', second)
    case 'msub':
    case 'munder':
      return first + script('_', second)
    case 'mover':
      return ACCENTS.has(second) ? grouped(first) + ACCENTS.get(second) : first + script('^', second)
    case 'msubsup':
    case 'munderover':
      return first + script('_', second) + script('^', third)
    case 'mmultiscripts': {
      const split = children.findIndex((child) => child.name === 'mprescripts')
      const scripts = (some: string[]): string =>
        some.map((part, index) => script(index % 2 ? '^' : '_', part)).join('')
      return split < 0
        ? first + scripts(parts.slice(1))
        : ` ${scripts(parts.slice(split + 1))}${first}${scripts(parts.slice(1, split))}`
    }
    case 'mfrac':
      // Without a bar it is a binomial coefficient, or two conditions under a sum.
      if (Number.parseFloat(attributes.linethickness ?? '') === 0) return `${first}; ${second}`
      return `${EDGE}${grouped(first)}/${grouped(second)}${EDGE}`
    case 'msqrt':
      return `√${grouped(rowOf(children, parts))}${EDGE}`
    case 'mroot':
      return `${EDGE}${grouped(first)}^(1/${grouped(second)})`
    case 'mfenced':
      return (
        (attributes.open ?? '(') +
        parts.join(attributes.separators?.trim().charAt(0) ?? ',') +
        (attributes.close ?? ')')
      )
    case 'mtable':
      return parts.join('; ')
    case 'mtr':
    case 'mlabeledtr':
      return parts.join(' ')
    case 'semantics':
    case 'maction':
      return first
    default:
      return rowOf(children, parts)
  }
}

function tokenOf(token: XmlElement): string {
  if (token.name === 'mspace') return ' '
  const text = textOf(token).replace(INVISIBLE_OPERATOR, ' ')
  if (token.name === 'mtext') return text
  // Letters in mathematical italic or bold would be found by no search.
  const sign = text.trim().replace(/[\u{1D400}-\u{1D7FF}ℎ]/gu, (letter) => letter.normalize('NFKC'))
  if (RELATION.test(sign) && sign !== '→') return ` ${sign} `
  // A function's name, such as "log", stands apart from its argument.
  return token.name !== 'mn' && /^\p{L}{2,}$/u.test(sign) ? EDGE + sign + EDGE : sign || (text && EDGE)
}

function rowOf(children: readonly XmlElement[], parts: readonly string[]): string {
  return parts
    .map((part, index) => {
      // "1/2 x" could be read as one over 2x.
      const isFactor = children[index]?.name === 'mfrac' && /^\uFDD0*[\p{L}(√]/u.test(parts[index + 1] ?? '')
      return isFactor && children[index + 1]?.name !== 'mtext' ? `(${part})` : part
    })
    .join('')
}

function script(sign: '^' | '_', text: string): string {
  const bare = text.replaceAll(EDGE, '').trim()
  if (bare === '∘') return '°'
  if (bare === '' || RAISED_SIGN.test(bare)) return bare
  return `${sign}${/^[-−+]\d+(?:\.\d+)?$/.test(bare) ? bare : grouped(text)}${EDGE}`
}

function grouped(text: string): string {
  const bare = text.replace(/^[\s\uFDD0]+|(?<![\s\uFDD0])[\s\uFDD0]+$/g, '')
  return SIMPLE.test(bare) ? bare : `(${bare})`
}
