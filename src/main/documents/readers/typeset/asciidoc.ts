import { load, LoggerManager, NullLogger } from '@asciidoctor/core'
import { decodeHTML, escapeUTF8 } from 'entities'
import { decodeText } from '../../bytes/decode'
import type { HiddenContent } from '../../hidden'
import { creditsFrom } from '../../identity/fields'
import type { Draft, ReaderInput } from '../../reader'
import { wholeTextOf } from '../html/blocks'
import { warningOfIncludes } from './includes'
import { mathsOf } from './maths'

const INCLUDE = /^include::([^[\n]+)\[.*\]$/gm
/** Its style sheet would strike out or tick these, and a script would set its formulas. */
const STRUCK = /<span class="line-through">(.*?)<\/span>/g
const FORMULA = /\\\((.{1,2000}?)\\\)|\\\[([^]{1,2000}?)\\\]|\\\$(.{1,2000}?)\\\$/g

// It would print its remarks on the file's style.
LoggerManager.logger = new NullLogger()

export async function read({ bytes }: ReaderInput, hidden: HiddenContent): Promise<Draft> {
  const source = decodeText(bytes)
  const document = await load(source.replace(INCLUDE, ''), { safe: 'secure', attributes: { showtitle: '' } })
  const html = String(await document.convert())
    .replace(STRUCK, '<s>$1</s>')
    .replaceAll('<p>&#10003; ', '<p>☒ ')
    .replaceAll('<p>&#10063; ', '<p>☐ ')
    .split(/(<pre[^]*?<\/pre>|<code[^]*?<\/code>)/)
    .map((part, index) => (index % 2 ? part : part.replace(FORMULA, formulaOf)))
    .join('')
  const blocks = wholeTextOf(html, hidden)
  const attribute = (name: string): string => decodeHTML(String(document.getAttribute(name) ?? ''))
  return {
    ok: true,
    title: blocks[0]?.level === 1 ? blocks[0].text : null,
    blocks,
    credits: creditsFrom(attribute('authors').split(', '), attribute('revdate'), attribute('doi')),
    warning: warningOfIncludes([...source.matchAll(INCLUDE)].map(([, name = '']) => name)),
  }
}

/** AsciiMath is legible as it is written. */
function formulaOf(_: string, inline?: string, display?: string, asciiMath?: string): string {
  return asciiMath ?? escapeUTF8(mathsOf(decodeHTML(inline ?? display ?? '')))
}
