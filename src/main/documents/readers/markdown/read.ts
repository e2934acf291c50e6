import { decodeText } from '../../bytes/decode'
import type { HiddenContent } from '../../hidden'
import { authorsAmong, doiIn, isoDateOf } from '../../identity/fields'
import type { Credits, Draft, DraftBlock, ReaderInput } from '../../reader'
import { markdownBlocksOf } from './blocks'

/** YAML or TOML that opens with a key, unlike prose between two rules. */
const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=][^]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/

export async function read({ bytes }: ReaderInput, hidden: HiddenContent): Promise<Draft> {
  const source = decodeText(bytes)
  const [frontMatter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? []
  const blocks = await markdownBlocksOf(source.slice(frontMatter.length), hidden)
  const title = fieldOf(fields, 'title')
  const summary = fieldOf(fields, 'abstract|summary|description')
  const firstHeading = blocks.find(({ kind }) => kind === 'heading')
  const isTitle = firstHeading && (firstHeading.level === 1 || firstHeading === blocks[0])
  const opening: DraftBlock[] = [
    { kind: 'heading', text: title === blocks[0]?.text ? '' : (title ?? '') },
    { kind: 'paragraph', text: summary ?? '' },
  ]
  return {
    ok: true,
    title: title ?? (isTitle ? firstHeading.text : null),
    blocks: [...opening, ...blocks],
    credits: creditsOf(fields),
  }
}

/** Authors come as one name, a list of names, or a list of records with a name in each. */
function creditsOf(fields: string): Credits {
  const listed = fieldOf(fields, 'authors?') ?? ''
  const names = /\bname:/.test(listed)
    ? [...listed.matchAll(/^(?: {0,2}- )?name: *(.*)/gm)].map(([, name = '']) => name)
    : listed.startsWith('[')
      ? (listed.match(/"[^"]*"|[^\s[\],][^[\],]*/g) ?? [])
      : listed.split(/\n|;/)
  return {
    authors: authorsAmong(names.map((name) => name.replace(/^[\s"'-]+|[\s"']+$/g, ''))),
    published: isoDateOf(fieldOf(fields, 'date|year') ?? ''),
    doi: doiIn(fieldOf(fields, 'doi') ?? ''),
  }
}

/** A top-level value, with any indented lines or list items that continue it. */
function fieldOf(fields: string, key: string): string | null {
  const value = new RegExp(String.raw`^(?:${key}) *[:=] *(?:[>|][+-]?)?(.*(?:\n+[ \t-].*)*)`, 'im').exec(fields)?.[1]
  return value?.trim().replace(/^(["'])([^]*)\1$/, '$2') || null
}
