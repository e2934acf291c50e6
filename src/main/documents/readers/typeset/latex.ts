import { decodeText } from '../../bytes/decode'
import { creditsFrom } from '../../identity/fields'
import type { Draft, DraftBlock, ReaderInput } from '../../reader'
import { blocksOf } from '../html/blocks'
import { parsePage } from '../html/parse'
import { warningOfIncludes } from './includes'
import { isStructural, LatexRenderer } from './latex-html'
import { Tokens, tokensOf } from './latex-tokens'

export function read({ bytes }: ReaderInput): Draft {
  const tokens = tokensOf(decodeText(bytes), isStructural)
  const fields = (command: string): string[][] => {
    const input = new Tokens(tokens)
    const found: string[][] = []
    while (input.length > 0) if (input.next() === command) found.push(input.mainArgument())
    return found
  }
  const field = (command: string): string => lineOf(fields(command)[0] ?? [])
  const [title, date, abstract] = [field('\\title'), field('\\date'), field('\\abstract')]
  const credits = creditsFrom(fields('\\author').flatMap(namesIn), date, field('\\acmDOI') || preambleDoi(tokens))
  const opening: DraftBlock[] = [
    { kind: 'heading', level: 1, text: title },
    { kind: 'paragraph', text: credits.authors.join(', ') },
    { kind: 'paragraph', text: date === 'today' ? '' : date },
    { kind: 'heading', level: 2, text: abstract && 'Abstract' },
    { kind: 'paragraph', text: abstract },
  ]
  const renderer = new LatexRenderer()
  const body = blocksIn(renderer.render(bodyOf(tokens)))
  return {
    ok: true,
    title: title || null,
    blocks: [...opening, ...body],
    credits,
    warning: warningOfIncludes(renderer.included),
  }
}

/** A chapter in a file of its own has no preamble. */
function bodyOf(tokens: readonly string[]): readonly string[] {
  const start = startOfBody(tokens)
  return start < 0 ? tokens : new Tokens(tokens.slice(start + BEGIN.length)).until('\\end')
}

const BEGIN = ['\\begin', ...'{document}'.split('')]

function startOfBody(tokens: readonly string[]): number {
  return tokens.findIndex((_, start) => BEGIN.every((token, index) => tokens[start + index] === token))
}

/** Further down, `\doi` belongs to a work that is cited. */
function preambleDoi(tokens: readonly string[]): string {
  const at = tokens.indexOf('\\doi')
  return at >= 0 && at < startOfBody(tokens) ? lineOf(new Tokens(tokens.slice(at + 1)).argument()) : ''
}

function blocksIn(html: string): DraftBlock[] {
  return blocksOf(parsePage(html, true).body)
}

/** Without its footnotes, which come after it. */
function lineOf(tokens: readonly string[]): string {
  return blocksIn(new LatexRenderer().render(tokens))[0]?.text ?? ''
}

/** What follows a line break is an address, and what is raised points to one. */
function namesIn(field: readonly string[]): string[] {
  const input = new Tokens(field.map((token) => (/^\\and$/i.test(token) ? '\\and' : token)))
  const names: string[] = []
  while (input.length > 0) {
    const line = lineOf(new Tokens(input.until('\\and')).until('\\\\'))
    names.push(...line.replace(/\^(?:\([^()]*\)|\w+)|[*∗†‡]/g, '').split(/,| and /))
  }
  return names
}
