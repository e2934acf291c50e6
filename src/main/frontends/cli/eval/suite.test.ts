import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { corpusFolderIn, readSuite, sourcesOf, writeCorpus } from './suite'

const RESOURCES = join(import.meta.dirname, '../../../../../resources')
const lines = (...values: object[]) => values.map((value) => JSON.stringify(value)).join('\n')
const read = (files: Record<string, string>) => readSuite(makeFolder(files), RESOURCES)

test('the built-in suite’s gold sources are files of the sample', async () => {
  const { tasks, folder } = await readSuite(undefined, RESOURCES)
  expect(readdirSync(folder!)).toEqual(expect.arrayContaining(tasks.flatMap(({ gold }) => gold)))
})

test('a task may be a bare prompt, and is then researched as the options say', async () => {
  const suite = await read({
    'query.jsonl': `\uFEFF${lines({ id: 51, prompt: ' Why? ' }, { question: 'How many?', answer: 7 })}\r\n`,
  })
  expect(suite.tasks).toEqual([
    { id: '51', question: 'Why?', answers: [], gold: [] },
    { id: '2', question: 'How many?', answers: ['7'], gold: [] },
  ])
  expect(sourcesOf(suite, { folder: '/notes' }, '/notes-results')).toEqual({ folder: '/notes' })
  expect(() => sourcesOf(suite, { folder: '/notes' }, '/notes/results')).toThrow(/researched too/)
})

test('a corpus becomes a folder with the web off, and any id a file of its own in it', async () => {
  const ids = ['d1', 'D1', '../d1', 'con', 'x'.repeat(300)]
  const suite = await read({
    'questions.jsonl': lines({ question: 'Why?', gold_ids: ids }),
    'corpus.jsonl': lines(...ids.map((_id) => ({ _id, text: 'Because.' }))),
  })
  const out = makeFolder()
  await writeCorpus(suite.corpus!, out)
  const folder = corpusFolderIn(out, suite.corpus!)

  expect(readdirSync(folder).toSorted()).toEqual(suite.tasks[0]!.gold.toSorted())
  expect(new Set(readdirSync(folder).map((name) => name.toLowerCase())).size).toBe(ids.length)
  expect(sourcesOf(suite, {}, out)).toEqual({ folder, web: false })
  expect(() => sourcesOf(suite, { folder: '/notes' }, out)).toThrow(/brings its own documents/)
})

const ONE = { id: 'a', question: 'Why?' }

test.each([
  [{ 'a.jsonl': `${lines(ONE)}\n\n{"id":` }, /Line 3 .* not a task[^]*not JSON/],
  [{ 'a.jsonl': lines({ id: 1 }) }, /Line 1 [^]*no "question" or "prompt"/],
  [{ 'a.jsonl': lines({ question: ' ' }) }, /"question": The question is empty/],
  [{ 'a.jsonl': lines({ ...ONE, answers: 'yes' }) }, /"answers": .*expected array/],
  [{ 'a.jsonl': lines(ONE, ONE) }, /several tasks with the id "a"/],
  [{ 'a.jsonl': '\n' }, /holds no tasks/],
  [{ 'a.jsonl': '', 'b.jsonl': '' }, /Name the one with the tasks/],
  [{ 'corpus.jsonl': '' }, /holds no .jsonl file of tasks/],
  [{ 'a.jsonl': lines(ONE), 'corpus.jsonl': lines({ _id: 1, text: '' }, { _id: '1', text: '' }) }, /several documents/],
  [{ 'a.jsonl': lines({ ...ONE, gold_ids: [2] }), 'corpus.jsonl': lines({ _id: 1, text: '' }) }, /gold id "2"/],
])('a bad suite is refused: %j', async (files, message) => {
  await expect(read(files)).rejects.toThrow(message)
})
