import type { TextRange } from '@shared/document/snapshot'
import type { Span as StyledText } from '@shared/report/schema'
import type { Span } from '../types'

/** A paragraph or a cell as its writer sees it, with its note marks. */
export interface Inline {
  text: string
  /** One for each code unit of `text`. */
  styles: StyledText['style'][]
  /** `note` is the id of the note that a mark refers to. */
  links: (TextRange & { target: string; note?: string })[]
}

export function plain(text: string): Inline {
  return { text, styles: Array<'plain'>(text.length).fill('plain'), links: [] }
}

/** A range of a document, with the note marks and line breaks that its text leaves out, and no picture's description. */
export function inlineOf(document: string, range: TextRange, spans: readonly Span[]): Inline {
  const { text, styles } = plain(document.slice(range.start, range.end))
  const own = spans
    .filter(({ start, end }) => start >= range.start && end <= range.end)
    .map((span) => ({ ...span, start: span.start - range.start, end: span.end - range.start }))
  const shown = [...text.split(''), '']
  for (const { kind, start, end } of own) {
    if (kind === 'strong' || kind === 'emphasis' || kind === 'code') styles.fill(kind, start, end)
    if (kind === 'image') shown.fill('', start, end)
    if (kind === 'break') shown[start] = `\n${shown[start]}`
    // Markdown takes the brackets of "[1](…)" for its own.
    const isNumber = kind === 'link' && /^\^?\d{1,3}$/.test(text.slice(start, end))
    if (!isNumber || /\[[\d,; –-]*$/.test(text.slice(Math.max(0, start - 40), start))) continue
    shown[start] = shown[start]?.replace(/.$/, '[$&') ?? ''
    shown[end - 1] += ']'
  }

  const isLeftOut = ({ kind, start, end }: Span): boolean => kind === 'note' && start === end
  const marks = Map.groupBy(own.filter(isLeftOut), ({ start }) => start)
  const inline = plain('')
  /** Where each code unit of `text` has come to lie. */
  const places = shown.map((units, at): TextRange => {
    for (const { label, target = '#', note } of marks.get(at) ?? []) {
      const mark = plain(`[${label}]`)
      append(inline, { ...mark, links: [{ start: 0, end: mark.text.length, target, note }] })
    }
    const start = inline.text.length
    inline.text += units
    while (inline.styles.length < inline.text.length) inline.styles.push(styles[at] ?? 'plain')
    return { start: start + (units.startsWith('\n') ? 1 : 0), end: inline.text.length }
  })
  for (const span of own.filter((one) => (one.kind === 'link' || one.kind === 'note') && !isLeftOut(one))) {
    const end = places[span.end - 1]?.end ?? 0
    const start = Math.min(places[span.start]?.start ?? end, end)
    inline.links.push({ start, end, target: span.target ?? '#', note: span.note })
  }
  return inline
}

/** Without white space at either end. */
export function slice({ text, styles, links }: Inline, from: number, to: number = text.length): Inline {
  const start = to - text.slice(from, to).trimStart().length
  const words = text.slice(start, to).trimEnd()
  const moved = (at: number): number => Math.min(Math.max(0, at - start), words.length)
  return {
    text: words,
    styles: styles.slice(start, start + words.length),
    links: links
      .filter((link) =>
        link.start === link.end ? link.end >= from && link.end <= to : link.end > from && link.start < to,
      )
      .map((link) => ({ ...link, start: moved(link.start), end: moved(link.end) })),
  }
}

/** Changes `inline`, since a long paragraph is put together line by line. */
export function append(inline: Inline, more: Inline, separator: string = ''): void {
  const offset = inline.text.length + separator.length
  inline.text += separator + more.text
  for (const style of [...plain(separator).styles, ...more.styles]) inline.styles.push(style)
  for (const link of more.links) inline.links.push({ ...link, start: link.start + offset, end: link.end + offset })
}

export function join(parts: readonly Inline[], separator: string): Inline {
  const joined = plain('')
  for (const [index, part] of parts.entries()) append(joined, part, index === 0 ? '' : separator)
  return joined
}
