import { createHash } from 'node:crypto'
import { mkdir, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { UserError } from '@shared/errors'
import { readJsonLines } from '../../frontends/cli/inputs'
import { writeUserFile } from '../../platform/files'

export const idSchema = z.union([z.string().min(1), z.number().transform(String)], 'An id is a string or a number.')

const RECORDS = {
  schema: z.object({ _id: idSchema, title: z.string().default(''), text: z.string() }),
  singular: 'document',
  plural: 'documents',
  example: '{"_id": "d1", "title": "…", "text": "…"}',
}
export type CorpusRecord = z.infer<typeof RECORDS.schema>

export async function readCorpus(file: string): Promise<CorpusRecord[]> {
  const records = await readJsonLines(file, RECORDS)
  for (const [id, sharing] of Map.groupBy(records, ({ _id }) => _id)) {
    if (sharing.length > 1) throw new UserError(`${file} has several documents with the id "${id}". Give each its own.`)
  }
  return records
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)
}

/** An id that could be a path, or be confused with another by a file system, goes by its digest. */
export function fileNameOf(id: string): string {
  return /^[a-z0-9_-]{1,60}$/.test(id) ? `doc-${id}.md` : `doc.${digestOf(id)}.md`
}

/** A file for each record. Those of an earlier attempt are left as they are, so that they are not indexed again. */
export async function writeCorpus(records: CorpusRecord[], out: string): Promise<void> {
  const folder = corpusFolderIn(out, records)
  await mkdir(folder, { recursive: true })
  const written = new Set(await readdir(folder))
  for (const { _id, title, text } of records) {
    const heading = title.trim() && `# ${title.replace(/\s+/g, ' ')}\n\n`
    if (!written.has(fileNameOf(_id))) await writeUserFile(join(folder, fileNameOf(_id)), `${heading}${text}\n`)
  }
}

/** Named by its contents, so that two corpora never share a folder. */
export function corpusFolderIn(out: string, records: CorpusRecord[]): string {
  return join(out, 'store', `corpus-${digestOf(records)}`)
}
