import type { PhrasingContent } from 'mdast'
import type { TextRange } from '@shared/document/snapshot'
import type { Span } from '@shared/report/schema'

/** Something that the writer put in its prose and that code takes out: a pointer to evidence, or a link. */
export type Marker = { at: number } & (
  | { kind: 'alias'; index: number }
  | { kind: 'link'; url: string }
  /** The sentence is the writer's own reasoning: "[A]", or "[= 12 - 5]" with the arithmetic of a derived figure. */
  | { kind: 'analysis'; calculation: string | null }
  /** A bare "[3]", which would pass for one of our citations. */
  | { kind: 'number'; text: string }
)

export interface InlineText {
  text: string
  /** One for each code unit of `text`. */
  styles: Span['style'][]
  markers: Marker[]
}

const ALIAS = String.raw`E\s?\d{1,4}(?!\d)`
/** Any text matches in one way only, or a long list that is not closed yet would take minutes to refuse. */
const ALIASES = String.raw`[\[【]{1,2}\^?\s*(?<aliases>${ALIAS}(?:\s*(?:(?:[,;，、–-]|and|&)\s*)?(?:${ALIAS}|\d{1,4}(?!\d))){0,40})\s*[\]】]{1,2}`
const NUMBERS = String.raw`(?<number>(?<![\p{L}\p{N}_])\[\^?\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\])`
const ADDRESS = String.raw`(?<url>(?:\b(?:https?|ftp|file):\/\/|\bwww\.)[^\s<>\[\]【】]*[^\s<>\[\]【】.,;:!?)"'”’])`
const ANALYSIS = String.raw`(?<analysis>(?<![\p{L}\p{N}_])\[(?:A|=(?<calculation>[^\]]{1,200}))\])`
const MARKERS = new RegExp(` ?(?:${ALIASES}|${ANALYSIS}|${NUMBERS}|${ADDRESS})`, 'giu')
/** A longer span such as [E1-E900] is no citation of nine hundred passages. */
const LONGEST_ALIAS_SPAN = 12

/** Flattens Markdown to styled text. `isSourced` says which addresses a source itself gives; those stay as text. */
export function flattenInline(nodes: PhrasingContent[], isSourced: (url: string) => boolean): InlineText {
  const raw: InlineText = { text: '', styles: [], markers: [] }
  const append = (text: string, style: Span['style']): void => {
    const line = text.replace(/\s+/g, ' ')
    raw.text += line
    for (let index = 0; index < line.length; index++) raw.styles.push(style)
  }
  const visit = (node: PhrasingContent, style: Span['style']): void => {
    if (node.type === 'break' || (node.type === 'html' && /^<br\s*\/?>$/i.test(node.value))) return append(' ', style)
    if (node.type === 'inlineCode') return append(node.value, 'code')
    if (node.type === 'inlineMath') return append(node.value, 'math')
    if (node.type === 'footnoteReference') return append(`[^${node.identifier}]`, style)
    if ('value' in node) return append(node.value, style)
    if (node.type === 'image') return append(` ${node.url} `, style)
    if (!('children' in node)) return
    const inner = node.type === 'strong' || node.type === 'emphasis' ? node.type : style
    const [label] = node.children
    // Markdown takes the brackets of "[E1](…)" for its own.
    const isPointer = node.type.startsWith('link') && label?.type === 'text' && /^(E\s?)?\d+$/i.test(label.value)
    if (isPointer) append(`[${label.value}]`, inner)
    else for (const child of node.children) visit(child, inner)
    const isSpeltOut = label?.type === 'text' && node.type === 'link' && node.url.endsWith(label.value) && !isPointer
    if (node.type === 'link' && !isSpeltOut && !isSourced(node.url)) {
      raw.markers.push({ at: raw.text.length, kind: 'link', url: node.url })
    }
  }
  for (const node of nodes) visit(node, 'plain')
  return withoutMarkers(raw, isSourced)
}

export function spansOf({ text, styles }: InlineText, { start, end }: TextRange): Span[] {
  const spans: Span[] = []
  for (let index = start; index < end; index++) {
    const style = styles[index] ?? 'plain'
    const last = spans.at(-1)
    if (last?.style === style) last.text += text.charAt(index)
    else spans.push({ text: text.charAt(index), style })
  }
  return spans
}

function withoutMarkers(raw: InlineText, isSourced: (url: string) => boolean): InlineText {
  const cuts = [...raw.text.matchAll(MARKERS)]
    .filter(({ index, 0: text, groups }) => groups?.aliases || raw.styles[index + text.length - 1] !== 'math')
    .filter(({ groups }) => groups?.url === undefined || !isSourced(groups.url))
    .map((match) => ({ start: match.index, end: match.index + match[0].length, groups: match.groups ?? {} }))
  const shifted = (at: number): number =>
    at - cuts.reduce((removed, cut) => removed + Math.max(0, Math.min(at, cut.end) - cut.start), 0)
  const kept = [0, ...cuts.map((cut) => cut.end)].map((start, index) => [start, cuts[index]?.start] as const)

  const found = cuts.flatMap(({ start, groups: { aliases, analysis, calculation, number, url } }): Marker[] => {
    if (url !== undefined) return [{ at: start, kind: 'link', url }]
    if (analysis !== undefined) return [{ at: start, kind: 'analysis', calculation: calculation?.trim() ?? null }]
    if (number !== undefined) return [{ at: start, kind: 'number', text: number }]
    return indexesIn(aliases ?? '').map((index) => ({ at: start, kind: 'alias', index }))
  })
  return {
    text: kept.map(([start, end]) => raw.text.slice(start, end)).join(''),
    styles: kept.flatMap(([start, end]) => raw.styles.slice(start, end)),
    markers: [...found, ...raw.markers].map((marker) => ({ ...marker, at: shifted(marker.at) })),
  }
}

/** "E1, E3-E5" names the excerpts at 0, 2, 3 and 4. */
function indexesIn(aliases: string): number[] {
  return [...aliases.matchAll(/(\d+)(?:\s*[–-]\s*E?\s?(\d+))?/gi)].flatMap((match) => {
    const first = Number(match[1]) - 1
    const last = Number(match[2] ?? match[1]) - 1
    if (last < first || last - first > LONGEST_ALIAS_SPAN) return [first, last]
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
  })
}
