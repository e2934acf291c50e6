import { renderToString } from 'katex'
import { formulaOf } from '../mathml'
import { findAll, parseXml } from '../xml/tree'

/** A formula in TeX on one line, such as `3×10^6`. One that cannot be understood stays as it is written. */
export function mathsOf(tex: string): string {
  const source = tex.replace(/\\label\s*\{[^{}]*\}/g, '')
  const options = { output: 'mathml', displayMode: true, throwOnError: false, strict: 'ignore' } as const
  const [math] = findAll(parseXml(Buffer.from(renderToString(source, options))), 'math')
  return math ? formulaOf(math) : source.trim()
}
