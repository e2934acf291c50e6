import { existsSync } from 'node:fs'
import { mkdir, readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { locationOf } from '@shared/contract/document-sources'
import { UserError } from '@shared/errors'
import { questionSchema } from '@shared/runs/prompts'
import { describeFileProblem, writeUserFile } from '../../../platform/files'
import { isWithin } from '../../../platform/paths'
import { digestOf } from '../../../text/json'
import { readJsonLines } from '../inputs'
import { UsageError } from '../output'
import type { RunOptions } from '../start-run'

const idSchema = z.union([z.string().min(1), z.number().transform(String)], 'An id is a string or a number.')

const RECORDS = {
  schema: z.object({ _id: idSchema, title: z.string().default(''), text: z.string() }),
  singular: 'document',
  plural: 'documents',
  example: '{"_id": "d1", "title": "…", "text": "…"}',
}
type CorpusRecord = z.infer<typeof RECORDS.schema>

function refuseTwins(file: string, plural: string, ids: string[]): void {
  const seen = new Set<string>()
  const twin = ids.find((id) => seen.size === seen.add(id).size)
  if (twin) throw new UserError(`${file} has several ${plural} with the id "${twin}". Give each its own.`)
}

/** An id that could be a path, or that a file system could confuse with another, is replaced by its hash. */
function fileNameOf(id: string): string {
  return /^[a-z0-9_-]{1,60}$/.test(id) ? `doc-${id}.md` : `doc.${digestOf(id).slice(0, 16)}.md`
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
  return join(out, 'store', `corpus-${digestOf(records).slice(0, 16)}`)
}

const CORPUS = 'corpus.jsonl'

export interface Task {
  id: string
  question: string
  /** Any one of them is right. */
  answers: string[]
  /** The sources that hold the answer, each a path within the folder or an address. */
  gold: string[]
}

export interface Suite {
  name: string
  tasks: Task[]
  /** The documents that the questions are about, if the suite includes them. */
  corpus: CorpusRecord[] | null
  folder: string | null
}

const answerSchema = z.union([z.string().trim().min(1), z.number().transform(String)])

const TASKS = {
  schema: z
    .object({
      id: idSchema.optional(),
      question: questionSchema.optional(),
      prompt: questionSchema.optional(),
      answer: answerSchema.optional(),
      answers: z.array(answerSchema).default([]),
      gold_ids: z.array(idSchema).default([]),
    })
    .refine(({ question, prompt }) => question ?? prompt, 'It has no "question" or "prompt".'),
  singular: 'task',
  plural: 'tasks',
  example: '{"id": "1", "question": "…", "answers": ["…"], "gold_ids": ["…"]}, of which only the question is needed',
}

/** With no path, the built-in suite. All of it is checked before any work is done. */
export async function readSuite(path: string | undefined, resources: string): Promise<Suite> {
  if (path === undefined) {
    const sample = join(resources, 'sample')
    const tasks = await readTasks(join(sample, 'suite.jsonl'))
    return { name: 'the built-in suite (model-labelled)', tasks, corpus: null, folder: join(sample, 'documents') }
  }
  const file = await tasksFileAt(path)
  const tasks = await readTasks(file)
  const suite = { name: `${basename(dirname(file))}/${basename(file)}`, tasks, corpus: null, folder: null }
  const corpusFile = join(dirname(file), CORPUS)
  if (!existsSync(corpusFile)) return suite

  const corpus = await readJsonLines(corpusFile, RECORDS)
  const ids = corpus.map(({ _id }) => _id)
  refuseTwins(corpusFile, 'documents', ids)
  const known = new Set(ids)
  for (const { id, gold } of tasks) {
    const unknown = gold.find((goldId) => !known.has(goldId))
    if (unknown) throw new UserError(`Task ${id} of ${file} has the gold id "${unknown}", which is not in ${CORPUS}.`)
  }
  return { ...suite, corpus, tasks: tasks.map((task) => ({ ...task, gold: task.gold.map(fileNameOf) })) }
}

async function tasksFileAt(path: string): Promise<string> {
  const refuse = (error: unknown): never => {
    throw new UserError(`Could not read ${path}. ${describeFileProblem(error)}`)
  }
  if (!(await stat(path).catch(refuse)).isDirectory()) return path
  const names = (await readdir(path).catch(refuse)).filter((name) => /^[^.].*\.jsonl$/.test(name) && name !== CORPUS)
  const [only, ...others] = names
  if (only === undefined) throw new UserError(`${path} holds no .jsonl file of tasks.`)
  if (others.length > 0) throw new UserError(`${path} holds ${names.join(' and ')}. Name the one with the tasks.`)
  return join(path, only)
}

async function readTasks(file: string): Promise<Task[]> {
  const tasks = (await readJsonLines(file, TASKS)).map((line, index) => ({
    id: line.id ?? String(index + 1),
    question: line.question ?? line.prompt ?? '',
    answers: [...line.answers, ...(line.answer === undefined ? [] : [line.answer])],
    gold: [...new Set(line.gold_ids)],
  }))
  refuseTwins(
    file,
    'tasks',
    tasks.map(({ id }) => id),
  )
  return tasks
}

type Sources = Pick<RunOptions, 'folder' | 'file' | 'borrowed' | 'web'>

/** A suite that brings its own documents is about those alone, unless the options add to them. */
export function sourcesOf(suite: Suite, typed: Sources, out: string): Sources {
  const own = suite.corpus ? corpusFolderIn(out, suite.corpus) : suite.folder
  if (own !== null && typed.folder !== undefined)
    throw new UsageError('This suite brings its own documents. Leave out --folder, or add yours with --file.')

  const given = [...(typed.file ?? []), ...(typed.borrowed?.sources.map(locationOf) ?? [])]
  const around = [typed.folder, suite.folder, ...given].find((folder) => folder && isWithin(out, folder))
  if (around)
    throw new UsageError(
      `The results would be written inside ${around}, and then be researched too. Choose another place with --out.`,
    )
  return own === null ? typed : { folder: own, web: typed.web ?? false }
}
