import type { TextRange } from '@shared/document/snapshot'
import { percentDecoded, withoutPunctuation } from '../../text/address'
import { doiIn } from '../identity/fields'
import type { Inline } from './inline'
import { NO_REFERENCE, type Reference } from './types'

const BODY = String.raw`[^\s<>"“”«»\[\]\u3001-\u303F\uFF01-\uFF1F]+`
const WRITTEN_OUT = new RegExp(
  String.raw`(?:\bhttps?:\/\/|\bwww\.|(?:\bdoi:? ?|\b(?:dx\.)?doi\.org\/)?\b10\.\d{4,9}\/)${BODY}|` +
    String.raw`\barXiv:? ?(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\/\d{7})(?:v\d+)?`,
  'gi',
)
const EXTENSION = String.raw`\.(?:pdf|docx?|pptx?|xlsx?|od[tsp]|rtf|epub|md|markdown|txt|html?|[ct]sv|jsonl?|ipynb|eml|msg)`
const DOCUMENT = new RegExp(`${EXTENSION}$`, 'i')
const NAME_ENDS = new RegExp(String.raw`(?<=\S)${EXTENSION}(?![\w-]|\.\w)`, 'gi')
const LONGEST_FILE_NAME = 255

export type Address = TextRange & { target: string }

/** Its links that lead out of the text, and the addresses, DOIs and arXiv ids that it spells out. */
export function addressesIn({ text, styles, links }: Inline): Address[] {
  const outward = links.filter(({ target }) => referenceTo(target) !== null)
  const linked = new Uint8Array(text.length)
  for (const { start, end } of outward) linked.fill(1, start, end)
  const written = [...text.matchAll(WRITTEN_OUT)]
    .map(({ 0: match, index }) => ({ target: withoutPunctuation(match), start: index }))
    .map(({ target, start }) => ({ target, start, end: start + target.length }))
    .filter(({ start, target }) => styles[start] !== 'code' && referenceTo(target) !== null)
    .filter(({ start, end }) => !linked.subarray(start, end).includes(1))
  return [...outward, ...written].toSorted((a, b) => a.start - b.start)
}

/** The files that a text names. Only `known`, the user's file names in lower case, tells where one with spaces begins. */
export function filesIn(text: string, known: ReadonlySet<string>): (Address & { isKnown: boolean })[] {
  return [...text.matchAll(NAME_ENDS)].flatMap(({ 0: extension, index }) => {
    const end = index + extension.length
    const before = text.slice(Math.max(0, end - LONGEST_FILE_NAME), end)
    const starts = [...before.matchAll(/(?<![\p{L}\p{N}_.-])\S/gu)].map((word) => before.slice(word.index))
    const name = starts.find((rest) => known.has(rest.normalize().toLowerCase()))
    const lead = /[^\s“"‘([]*$/.exec(before.slice(0, before.length - (name?.length ?? 0)))?.[0] ?? ''
    const target = name === undefined || /[/\\]$/.test(lead) ? lead + (name ?? '') : name
    return /^(?:https?:|www\.)/i.test(target)
      ? []
      : { start: end - target.length, end, target, isKnown: name !== undefined }
  })
}

/** Null for what cites nothing: a place in the same text, a mail address, a script. */
export function referenceTo(target: string): Reference | null {
  const arxiv = /^arXiv:? ?(\S+)$/i.exec(target)?.[1]
  if (arxiv) return { ...NO_REFERENCE, label: `arXiv:${arxiv}`, url: `https://arxiv.org/abs/${arxiv}` }
  if (/^(?:doi:? ?|(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/)?10\.\d{4,9}(?:\/|%2F)/i.test(target)) {
    const doi = doiIn(percentDecoded(target))
    return doi === null ? null : { ...NO_REFERENCE, label: `doi:${doi}`, doi }
  }
  const url = URL.parse(/^www\./i.test(target) ? `https://${target}` : target)
  if (url && /^https?:$/.test(url.protocol)) {
    url.hash = ''
    return { ...NO_REFERENCE, label: url.host.replace(/^www\./, ''), url: url.href }
  }
  if (url && !/^(?:file|[a-z]):$/.test(url.protocol)) return null
  const path = percentDecoded(target.replace(/^file:(?:\/+(?=[a-z]:)|\/*(?=\/))|[#?].*$/gi, '')).replaceAll('\\', '/')
  return !DOCUMENT.test(path) ? null : { ...NO_REFERENCE, label: path.slice(path.lastIndexOf('/') + 1) || path, path }
}
