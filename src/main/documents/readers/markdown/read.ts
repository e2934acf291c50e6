import { decodeText } from '../../bytes/decode'
import type { HiddenContent } from '../../hidden'
import { creditsFrom } from '../../identity/fields'
import type { Credits, Draft, DraftBlock, ReaderInput } from '../../reader'
import { markdownBlocksOf } from './blocks'
import { textOfDrawing, withoutComments } from './obsidian'

/** YAML or TOML that opens with a key, unlike prose between two rules. */
const FRONT_MATTER =
  /^\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*["']?[\p{L}\w][\p{L}\w '"-]{0,60}[:=][^]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/u
const SUMMARY = 'abstract|summary|description'

export async function read({ bytes, isManuscript }: ReaderInput, hidden: HiddenContent): Promise<Draft> {
  const source = decodeText(bytes)
  const [frontMatter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? []
  const isDrawing = fieldOf(fields, 'excalidraw-plugin') !== ''
  const body = source.slice(frontMatter.length)
  const blocks = await markdownBlocksOf(withoutComments(isDrawing ? textOfDrawing(body) : body, hidden), hidden)
  const title = fieldOf(fields, 'title')
  const summary = fieldOf(fields, SUMMARY)
  const firstHeading = blocks.find(({ kind }) => kind === 'heading')
  const isTitle = firstHeading && (firstHeading.level === 1 || firstHeading === blocks[0])
  const opensWithTitle = blocks[0] !== undefined && (title ? title === blocks[0].text : firstHeading === blocks[0])
  const others = isManuscript ? [] : linesOf(fields, [title, summary].filter(Boolean))
  return {
    ok: true,
    title: title || (isTitle ? firstHeading.text : null),
    blocks: [
      ...(opensWithTitle ? blocks.slice(0, 1) : [{ kind: 'heading' as const, text: title }]),
      ...[summary, ...others].map((text): DraftBlock => ({ kind: 'paragraph', text })),
      ...blocks.slice(opensWithTitle ? 1 : 0),
    ],
    credits: creditsOf(fields),
  }
}

/** Each field that is not `shown` already, as "status: cancelled". Values stay as written, which a YAML parser would change. */
function linesOf(fields: string, shown: string[]): string[] {
  return fields.split(/\n(?=[^\s\]-])/).flatMap((field) => {
    const [, key = '', isText, value = ''] = /^["']?([^:=\n]*?)["']? *[:=] *([>|][+-]?(?=\n))?([^]*)/.exec(field) ?? []
    if (field.startsWith('#') || key === 'excalidraw-plugin' || shown.includes(unquoted(value))) return []
    // Such as the name of a table in TOML.
    if (key === '') return field.replace(/^\[+|\]+\s*$/g, '')
    const lines = value.split('\n').flatMap((line) => unquoted(line.replace(/^\s*- /, '')) || [])
    const text = lines
      .join(isText || !/\n\s*(?:- |[^:\n]+:)/.test(value) ? ' ' : '; ')
      .replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, '$1')
      .replace(/^\[(.*)\]$/, (_, list: string) => list.replaceAll('"', '').trim())
      .replaceAll(':;', ':')
    return text && `${key}: ${text}`
  })
}

function unquoted(value: string): string {
  return value.trim().replace(/^(["'])([^]*)\1$/, '$2')
}

/** Authors come as one name, a list of names, or a list of records with a name in each. */
function creditsOf(fields: string): Credits {
  const listed = fieldOf(fields, 'authors?')
  const names = /\bname:/.test(listed)
    ? [...listed.matchAll(/^(?: {0,2}- )?name: *(.*)/gm)].map(([, name = '']) => name)
    : listed.startsWith('[')
      ? (listed.match(/"[^"]*"|[^\s[\],][^[\],]*/g) ?? [])
      : listed.split(/\n|;/)
  const authors = names.map((name) => name.replace(/^[\s"'-]+|[\s"']+$/g, ''))
  return creditsFrom(authors, fieldOf(fields, 'date|year'), fieldOf(fields, 'doi'))
}

/** A top-level value, with any indented lines or list items that continue it. */
function fieldOf(fields: string, key: string): string {
  const value = new RegExp(String.raw`^(?:${key}) *[:=] *(?:[>|][+-]?)?(.*(?:\n+[ \t-].*)*)`, 'im').exec(fields)?.[1]
  return unquoted(value ?? '')
}
