import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { decodeText } from '../bytes/decode'
import type { HiddenContent } from '../hidden'
import { creditsFrom } from '../identity/fields'
import type { Draft, DraftBlock, ReaderInput } from '../reader'
import { wholeTextOf } from './html/blocks'
import { markdownBlocksOf } from './markdown/blocks'

const linesSchema = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]).catch('')

const outputSchema = z.object({
  text: linesSchema,
  data: z.record(z.string(), linesSchema).catch({}),
  ename: linesSchema,
  evalue: linesSchema,
})

const notebookSchema = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: linesSchema, outputs: z.array(outputSchema).catch([]) })),
  metadata: z
    .object({ title: linesSchema, authors: z.array(z.object({ name: z.string() })).catch([]) })
    .catch({ title: '', authors: [] }),
})

/** A Jupyter notebook. Nothing in it is run. */
export async function read({ bytes }: ReaderInput, hidden: HiddenContent): Promise<Draft> {
  const notebook = notebookSchema.safeParse(JSON.parse(decodeText(bytes))).data
  if (!notebook) throw new Error('it has no list of cells, as Jupyter has saved since 2015')
  const parts: DraftBlock[][] = []
  for (const { cell_type: type, source, outputs } of notebook.cells) {
    parts.push(type === 'markdown' ? await markdownBlocksOf(source, hidden) : [{ kind: 'code', text: source }])
    for (const output of outputs) parts.push(await outputBlocks(output, hidden))
  }
  const blocks = parts.flat()
  const { title, authors } = notebook.metadata
  return {
    ok: true,
    title: title || (blocks.find(({ level }) => level === 1)?.text ?? null),
    blocks,
    credits: creditsFrom(authors.map(({ name }) => name)),
  }
}

/** An output comes in several forms, of which a reader sees the richest. */
async function outputBlocks(
  { text, data, ename, evalue }: z.infer<typeof outputSchema>,
  hidden: HiddenContent,
): Promise<DraftBlock[]> {
  if (data['text/html']) return wholeTextOf(data['text/html'], hidden)
  if (data['text/markdown']) return markdownBlocksOf(data['text/markdown'], hidden)
  // A picture's text is only its object's name.
  if (Object.keys(data).some((type) => type.startsWith('image/'))) return []
  const plain = data['text/plain'] ?? (ename ? `${ename}: ${evalue}` : text)
  return [{ kind: 'code', text: stripVTControlCharacters(plain) }]
}
