import { expect, it } from 'vitest'
import { formulaOf } from './mathml'
import { parseXml } from './xml/tree'

/** Numbers, words and signs between spaces become their tokens. */
const tokens = (source: string) =>
  source.replace(/(?<=^| )[^\s<>"]+(?= |$)/g, (text) => {
    const tag = /^\d/.test(text) ? 'mn' : /^\p{L}/u.test(text) ? 'mi' : 'mo'
    return `<${tag}>${text}</${tag}>`
  })

it.each([
  ['3 × <msup> 10 6 </msup>', '3×10^6'],
  ['<msup> 10 <mrow> − 3 </mrow></msup> g', '10^−3 g'],
  ['<msup> e <mrow> x + 1 </mrow></msup>', 'e^(x+1)'],
  ['2 <mfrac> 1 4 </mfrac>', '2 1/4'],
  ['<mfrac><mrow> a + b </mrow><mrow> 2 c </mrow></mfrac>', '(a+b)/(2c)'],
  ['<mfrac> 1 2 </mfrac> m <msup> v 2 </msup>', '(1/2)mv^2'],
  ['<msup><mfrac> 1 2 </mfrac> 3 </msup>', '(1/2)^3'],
  ['<msqrt> 2 </msqrt> 3 + <msqrt> x + 1 </msqrt>', '√2 3+√(x+1)'],
  ['<mroot> 27 3 </mroot> = 3', '27^(1/3) = 3'],
  ['<msub> log 2 </msub> 8', 'log_2 8'],
  ['<munderover> ∑ <mrow> i = 1 </mrow> n </munderover><msubsup> x i 2 </msubsup>', '∑_(i = 1)^n x_i^2'],
  ['<mover> 𝑥 ¯ </mover> = <msup> 37 ∘ </msup>', 'x̄ = 37°'],
  ['<mmultiscripts> C <mprescripts/><none/> 14 </mmultiscripts>', '^14 C'],
  ['<mfenced><mtable><mtr> 1 2 </mtr><mtr> 3 4 </mtr></mtable></mfenced>', '(1 2; 3 4)'],
  ['2 \u2062 3 <mphantom> 0 </mphantom>', '2 3'],
  ['<semantics><m:msup> x 2 </m:msup><annotation>x^{2}</annotation></semantics>', 'x^2'],
])('reads %s as %s', (source, text) => {
  expect(formulaOf(parseXml(Buffer.from(`<math>${tokens(source)}</math>`)))).toBe(text)
})
