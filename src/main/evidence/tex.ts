const CODE = '(?<code>```[^]*?```|`[^`\\n]*`)'
/** From the start of a line, and over no empty one. An escaped marker such as "\[E1\]" is no formula. */
const DISPLAY = String.raw`^(?<indent> *)(?:\\\[(?!E?\d+\\|A\\|=)|\$\$)(?<display>(?:(?!\$\$|\\[\[\]]|\n\n)[^]|(?<=\\)\\){1,2000}?)(?:\\\]|\$\$)(?<lineEnd> *$)?`
const INLINE = String.raw`\\\((?<inline>(?:(?!\\\().){1,500}?)\\\)`
/** A single dollar counts only around what could be no price. */
const DOLLARS = String.raw`(?<![$\w\\])\$(?<dollars>[a-zA-Z]|(?=[^$\n]*[\\^_=])[^\s\d$](?:[^$\n]{0,200}[^\s$])?)\$(?![$\d])`
const TEX = new RegExp([CODE, DISPLAY, INLINE, DOLLARS].join('|'), 'gm')

/** Models write TeX between several kinds of marks. One that had its lines to itself becomes a paragraph. */
export function withDoubleDollars(markdown: string): string {
  return markdown.replace(TEX, (whole, ...groups: (string | undefined)[]) => {
    const [code, indent, display, lineEnd, inline, dollars] = groups
    if (code !== undefined) return whole
    if (display === undefined) return `$$${inline ?? dollars}$$`
    const formula = `${indent}$$${display.trim().replace(/\s+/g, ' ')}$$`
    return lineEnd === undefined ? formula : `\n${formula}\n`
  })
}
