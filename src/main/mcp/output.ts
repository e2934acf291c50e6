import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { jsonOrNull } from '../text/json'
import type { ToolOutput } from './toolbox'

const MOST_CHARACTERS = 100_000
const MARKDOWN = /^(?:#{1,6} \S|\|.+\|\s*$|```)/m
const NOUNS: Record<string, string> = { image: 'an image', audio: 'a recording' }

const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  mimeType: z.string().optional(),
  url: z.string().optional(),
})
type Block = z.infer<typeof blockSchema>

const messageSchema = z.object({
  content: z.union([z.string().transform((text): Block[] => [{ type: 'text', text }]), z.array(blockSchema)]),
  artifact: z.array(z.object({ type: z.string(), data: z.unknown().optional() })).catch([]),
})

/** The text of the adapter's tool message, with a remark on all that it leaves out. */
export function outputOf(message: unknown): ToolOutput {
  const { content, artifact } = messageSchema.parse(message)
  const structured = artifact.find(({ type }) => type === 'mcp_structured_content')
  const written = content.flatMap(({ text }) => text ?? []).join('\n\n')
  const whole = written.trim() === '' && structured ? JSON.stringify(structured.data, null, 2) : written
  const text = whole.slice(0, MOST_CHARACTERS).toWellFormed()

  const others = content.filter((block) => block.text === undefined).map(nameOf)
  const [kept, all] = [text, whole].map(({ length }) => length.toLocaleString('en-US'))
  const remarks = [
    ...(kept === all ? [] : [`Only the first ${kept} of its ${all} characters were kept.`]),
    ...(others.length === 0 ? [] : [`Not read, as it is not text: ${shorten(others.join(', '), 300)}.`]),
  ]
  return { text, fileName: `result.${extensionOf(text)}`, remark: remarks.join(' ') || null }
}

function nameOf({ type, mimeType, url }: Block): string {
  return url === undefined ? `${NOUNS[type] ?? 'a file'} (${mimeType})` : `a link to ${url}`
}

function extensionOf(text: string): string {
  if (/^\s*[[{]/.test(text) && jsonOrNull(text) !== null) return 'json'
  return MARKDOWN.test(text) ? 'md' : 'txt'
}
