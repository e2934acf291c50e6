// Obsidian's additions to Markdown, as its reading view shows them.
import { upperFirst } from '@shared/format/words'
import type { HiddenContent } from '../../hidden'

const FENCED_CODE = /^[ \t>]*(?<fence>`{3,}|~{3,})[^`\n]*\n[^]*?(?:^[ \t>]*\k<fence>|(?![^]))/
const CODE_SPAN = /(?<!`)(?<ticks>`{1,3})(?!`)[^\n]{1,500}?\k<ticks>/
/** Only one that opens its line may run over several paragraphs. "50%%" is an escaped sign. */
const COMMENT = /^%%(?<block>[^]*?)%%|(?<![\d%])%%(?<inline>(?:[^\n]|\n(?!\n))*?)%%/
const CODE_OR_COMMENT = new RegExp([FENCED_CODE, CODE_SPAN, COMMENT].map(({ source }) => source).join('|'), 'gm')

/** "[[1]]" is a citation, or an index in R. */
const LINK =
  /(?<embeds>!?)(?<!\\)\[\[(?!\d{1,3}\]\])(?<target>[^[\]|\n]{1,300})(?:\|(?<alias>[^[\]\n]{0,300}))?\]\](?!\()/
const HIGHLIGHT = /(?<![\p{sc=Latin}\d=\\])==(?<marked>[^\s=](?:[^]{0,1000}?[^\s=])??)==(?!=)/u
/** "10 ^12" is a power. */
const BLOCK_ID = /(?:^| )\^(?:(?=[\d-]*[a-zA-Z])[a-zA-Z\d-]{3,}|\d{6})$/
const PICTURE_SIZE = /(?<=!\[[^[\]|]{0,300})\|\d+(?:x\d+)?(?=\]\()/
const INLINE = new RegExp(
  [CODE_SPAN, LINK, HIGHLIGHT, BLOCK_ID, PICTURE_SIZE].map(({ source }) => source).join('|'),
  'gmu',
)
const MEDIA = /\.(?:png|jpe?g|gif|bmp|svg|webp|avif|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv)$/i
const CALLOUT = /^\[!([\w-]+)(?:\|[^\]\n]*)?\][+-]? *(.*)\n?/

type Groups = Partial<Record<string, string>>

/** A comment is hidden text. */
export function withoutComments(source: string, hidden: HiddenContent): string {
  if (!source.includes('%%')) return source
  return source.replace(CODE_OR_COMMENT, (whole, ...rest: unknown[]) => {
    const { block, inline } = rest.at(-1) as Groups
    const comment = block ?? inline
    return comment === undefined ? whole : hidden.leavesOutText(comment) ? '' : comment
  })
}

/** One block's text in ordinary Markdown. */
export function withoutMarks(text: string): string {
  if (!/\[\[|==|\^|!\[/.test(text)) return text
  return text.replace(INLINE, (whole, ...rest: unknown[]) => {
    const { ticks, embeds, target, alias, marked } = rest.at(-1) as Groups
    if (ticks) return whole
    if (target === undefined) return withoutMarks(marked ?? '')
    if (embeds && MEDIA.test(target.trim())) return ''
    const [note = '', ...places] = target.split('#').filter((part) => !part.startsWith('^'))
    const shown = (!embeds && alias) || [note, ...places].filter(Boolean).join(' > ')
    return `[${shown}](<${note.replace(/[<>\\]/g, '')}>)`
  })
}

/** A quotation's first paragraph, or the title and the text of the callout that it opens. */
export function calloutPartsOf(paragraph: string): string[] {
  const [opening, type = '', title] = CALLOUT.exec(paragraph) ?? []
  if (!opening) return [paragraph]
  return [title || upperFirst(type.toLowerCase()), paragraph.slice(opening.length)]
}

/** A drawing's note and the text that stands in it, without its data, which also holds deleted shapes. */
export function textOfDrawing(source: string): string {
  const [before = '', after = ''] = source.split(/^(?:%%\n)?(?:# Excalidraw Data\s*)?^#{1,2} Text Elements$/m)
  const data = /^(?:%%$|#{1,2} (?:Element Links|Embedded [Ff]iles|Drawing)$|# Excalidraw Data$)[^]*/m
  return `${before.replace(/^==⚠.*/m, '').replace(after === '' ? data : /^%%\s*(?![^])/m, '')}\n\n${after.replace(data, '')}`
}
