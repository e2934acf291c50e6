import { childAt, childrenOf, textOf, type XmlElement } from '../xml/tree'

/** An equation on one line. With its pieces merely joined, a half would read as 12. */
export function formulaOf(element: XmlElement | undefined): string {
  if (!element || element.name === 'del' || element.name.endsWith('Pr')) return ''
  const part = (name: string): string => formulaOf(childAt(element, name))
  const sign = (name: string): string | undefined => childAt(element, `${element.name}Pr`, name)?.attributes.val
  const all = (separator: string): string => childrenOf(element).map(formulaOf).filter(Boolean).join(separator)
  switch (element.name) {
    case 't':
      return textOf(element)
    case 'f':
      return `(${grouped(part('num'))}/${grouped(part('den'))})`
    case 'sup':
      return all('') && `^${grouped(all(''))}`
    case 'sub':
    case 'lim':
      return all('') && `_${grouped(all(''))}`
    case 'rad':
      return `${part('deg') && `[${part('deg')}]`}√${grouped(part('e'))}`
    case 'nary':
      return `${sign('chr') ?? '∫'}${part('sub')}${part('sup')} ${part('e')}`
    case 'd':
      return `${sign('begChr') ?? '('}${all(sign('sepChr') ?? '|')}${sign('endChr') ?? ')'}`
    case 'func':
    case 'mr':
      return all(' ')
    case 'm':
    case 'eqArr':
      return all('; ')
    default:
      return all('')
  }
}

function grouped(text: string): string {
  return /^(?:[\d.]+|.)$/u.test(text) ? text : `(${text})`
}
