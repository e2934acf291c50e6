import type { RootContent } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'

/** The parser's time grows faster than its input, so a long text is parsed in parts of about this length. */
const PART_LENGTH = 8000
const LABEL = /\[[^[\]\n]{1,200}\]/g
const DEFINED_LABEL = /^ {0,3}\[[^[\]\n]{1,200}\](?=:)/gm
/** GitHub's extensions double the parser's time, and change nothing in a part without these signs. */
const EXTENDED = /\||~~|\[\^|\[[ xX]\]|:\/\/|www\.|@/
/** What opens a stretch that a blank line does not end. */
const OPENING = /^ {0,3}(`{3,}(?!.*`)|~{3,}|<!--|<(?:script|style|pre)\b)/

/** The top-level nodes of a GitHub-flavoured Markdown text. */
export function parseMarkdown(markdown: string): RootContent[] {
  // One tilde means "about" far more often than it strikes text out.
  const options = { extensions: [gfm({ singleTilde: false })], mdastExtensions: [gfmFromMarkdown()] }
  const defined = new Set(markdown.match(DEFINED_LABEL)?.map((label) => label.trim().toLowerCase()))
  return partsOf(markdown).flatMap((part) => {
    // A link or a footnote is only one if its label is defined, which may be in another part.
    const labels = new Set(part.match(LABEL)?.filter((label) => defined.has(label.toLowerCase())))
    const definitions = [...labels].map((label) => (label.startsWith('[^') ? `${label}:\n\n` : `${label}: #\n\n`))
    const preamble = labels.size > 0 ? `${definitions.join('')}---\n\n` : ''
    const { children } = fromMarkdown(preamble + part, EXTENDED.test(part) ? options : {})
    return children.filter(({ position }) => (position?.start.offset ?? 0) >= preamble.length)
  })
}

/** Cuts only after a blank line, outside code and comments, where no numbered list can be going on. */
function partsOf(markdown: string): string[] {
  const parts: string[] = []
  let part = ''
  let closing: string | null = null
  let followsBlank = false
  for (const line of markdown.split('\n')) {
    if (closing === null && followsBlank && part.length > PART_LENGTH && /^[^\s\d]/.test(line)) {
      parts.push(part)
      part = ''
    }
    part += `${line}\n`
    followsBlank = line.trim() === ''
    closing = closing === null ? closingFor(line) : closes(line, closing) ? null : closing
  }
  return [...parts, part]
}

function closingFor(line: string): string | null {
  const opening = OPENING.exec(line)?.[1]
  if (!opening?.startsWith('<')) return opening ?? null
  const closing = opening === '<!--' ? '-->' : `</${opening.slice(1)}>`
  return line.includes(closing) ? null : closing
}

function closes(line: string, closing: string): boolean {
  return closing.endsWith('>') ? line.includes(closing) : line.includes(closing) && /^\s*[`~]+\s*$/.test(line)
}
