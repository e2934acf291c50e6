import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { cooperate } from '@testing/cooperative-model'
import { ASK } from '@testing/driver'
import { filesHolding, watchFolder } from '@testing/library'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'
import { Chat } from '../frontends/cli/chat'

const SECRET = 'zqxwvkjhgf'
const QUESTION = 'Which word opens the safe?'
const FERRY = { 'ferry.txt': 'The ferry fare is 4 pounds. The ferry has no safe.' }
const DIARY = `The safe opens with the word ${SECRET} and no other.`

async function setUp(files: Record<string, string> = { 'diary.txt': DIARY }) {
  const model = await startModel(cooperate)
  const footnote = openFootnote({ env: model.env })
  const { workspace } = footnote
  return {
    model,
    footnote,
    call: ((name, input) => workspace.call(name, input)) as typeof workspace.call,
    folder: makeFolder(files),
    folders: async () => (await workspace.call('listFolders', undefined)).map(({ folder }) => folder),
    /** As `footnote search` does. */
    statesIn: async (folder: string) => {
      const { coverage } = await workspace.indexFolder(folder, () => undefined)
      return Object.fromEntries(coverage.map(({ name, state }) => [name, state]))
    },
    /** What the model has been sent since this was last called. */
    sent: () => JSON.stringify(model.requests.splice(0).map(({ body }) => body)),
  }
}

test('a removed folder stays out by every route, until the user names it again', async () => {
  const { footnote, call, folder, folders, sent } = await setUp()
  const files = [join(makeFolder(FERRY), 'ferry.txt')]
  const { threadId, runId } = await footnote.research(QUESTION, { folder, files })
  const waiting = await footnote.start(QUESTION, { folder, skipClarifying: true })
  await footnote.watch(waiting.runId)
  expect(sent()).toContain(SECRET)
  await call('removeFolder', { folder })
  const again = { threadId, folder }

  for (const task of [
    { kind: 'research', builds: 'further' },
    { kind: 'research', builds: 'revise' },
    { kind: 'refresh', shareDocuments: false },
    { kind: 'article', audience: 'All', tone: 'Plain', length: 'short', fromReport: true },
  ] as const) {
    await expect(footnote.start(QUESTION, { ...again, task })).rejects.toThrow(/diary.txt, which you forgot or removed/)
  }
  await expect(call('forkRun', { runId, checkpointId: null })).rejects.toThrow(/forgot or removed/)
  await footnote.retype(runId, 0, 'It has a word.')
  await footnote.reply(waiting.runId)
  expect((await footnote.watch(waiting.runId)).problem?.message).toContain('You removed it from the library')
  await expect(footnote.start(QUESTION, { threadId: waiting.threadId, folder })).rejects.toThrow(/You removed it/)
  const answer = await footnote.research(QUESTION, { ...again, task: ASK })
  expect(answer.report.notes.join()).toContain('You removed it from the library')
  const columns = [{ question: 'The word', type: 'text', choices: [] }]
  const table = await footnote.start(QUESTION, {
    ...again,
    task: { kind: 'table', columns, proposes: false, reviews: false },
  })
  await footnote.reply(table.runId)
  expect((await footnote.watch(table.runId)).table).not.toBeNull()
  await footnote.research(QUESTION, again)

  expect(sent()).not.toContain(SECRET)
  expect(await folders()).toEqual([])

  await footnote.research(QUESTION, { ...again, task: ASK, isFolderNamed: true })
  expect([sent().includes(SECRET), await folders()]).toEqual([true, [folder]])
})

test('a chat does not bring back the folder that it was started with', async () => {
  const { footnote, call, folder, folders, sent } = await setUp()
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, 'write').mockImplementation((_, done) => (done?.(), true))
  const chat = new Chat(footnote.workspace, { folder, depth: 'quick', web: false, json: true })
  await chat.handleLine(QUESTION)
  expect(sent()).toContain(SECRET)
  await call('removeFolder', { folder })

  for (const line of [QUESTION, '/new', QUESTION]) await chat.handleLine(line)
  vi.restoreAllMocks()

  expect([sent().includes(SECRET), await folders()]).toEqual([false, []])
})

test('a run that is under way stops before its next call, and goes on once the file is restored', async () => {
  const { model, footnote, call, folder, sent } = await setUp()
  const path = join(folder, 'diary.txt')
  model.script = async ({ role }) => {
    if (role !== 'analyst') return undefined
    model.script = cooperate
    await call('forgetFile', { path })
    sent()
    return undefined
  }
  const { runId } = await footnote.start(QUESTION, { folder, depth: 'quick', skipClarifying: true })

  expect(await footnote.watch(runId)).toMatchObject({ status: 'interrupted' })
  await expect(footnote.resume(runId)).rejects.toThrow(/forgot or removed/)
  expect(sent()).not.toContain(SECRET)

  await call('restorePath', { path })
  await footnote.resume(runId)
  expect((await footnote.finish(runId)).report.citations[0]?.quote).toBe(DIARY)
})

test('a forgotten file that was dropped on a thread is in none of its later turns, nor in their summary', async () => {
  const { model, footnote, call, folder, sent } = await setUp({ 'diary.txt': DIARY, ...FERRY })
  model.script = ({ role, text }) =>
    role === 'memory' ? { text: text.includes(SECRET) ? SECRET : 'Fares.' } : undefined
  const path = join(folder, 'diary.txt')
  const { threadId } = await footnote.research(QUESTION, { files: [path, join(folder, 'ferry.txt')], task: ASK })
  for (let turn = 0; turn < 7; turn++) await footnote.research('What is the ferry fare?', { threadId, task: ASK })
  expect(model.count('memory')).toBe(1)
  await call('forgetFile', { path })
  sent()

  await footnote.research(QUESTION, { threadId, task: ASK })
  expect(sent()).not.toContain(SECRET)

  await footnote.research(QUESTION, { threadId, task: ASK, files: [path] })
  expect(sent()).toContain(SECRET)
})

test('a model is not told even the name of a forgotten file', async () => {
  const { model, footnote, call, folder, statesIn, sent } = await setUp({ [`${SECRET}.txt`]: 'A diary.', ...FERRY })
  await statesIn(folder)
  await call('forgetFile', { path: join(folder, `${SECRET}.txt`) })
  renameSync(join(folder, `${SECRET}.txt`), join(folder, `${SECRET} 2.txt`))
  const tools = [
    { name: 'list_documents', args: {} },
    { name: 'list_documents', args: { filter: 'txt' } },
  ]
  model.script = ({ role, turn }) => (role === 'analyst' && turn <= 1 ? { tools } : undefined)

  const { timeline } = await footnote.research('What is the ferry fare?', { folder })

  expect(JSON.stringify(timeline)).toContain('Listed the documents')
  expect(sent()).not.toContain(SECRET)
})

test('a forgotten file stays out when it is moved, copied or edited, in any folder', async () => {
  const { footnote, call, folder, statesIn } = await setUp({ 'diary.txt': DIARY, 'twin.txt': DIARY, ...FERRY })
  const [other, away] = [makeFolder(FERRY), makeFolder()]
  await statesIn(folder)
  const { copies } = await call('forgetFile', { path: join(folder, 'diary.txt') })
  expect(copies).toEqual([join(folder, 'twin.txt')])

  renameSync(join(folder, 'diary.txt'), join(away, 'diary.txt'))
  await statesIn(folder)
  copyFileSync(join(away, 'diary.txt'), join(other, 'copied.txt'))
  writeFileSync(join(away, 'diary.txt'), `${DIARY} It was edited.`)
  renameSync(join(away, 'diary.txt'), join(folder, 'back.txt'))

  expect(await statesIn(folder)).toEqual({ 'back.txt': 'skipped', 'ferry.txt': 'read', 'twin.txt': 'skipped' })
  await footnote.research(QUESTION, { files: [other] })
  expect(await statesIn(other)).toEqual({ 'copied.txt': 'skipped', 'ferry.txt': 'read' })
  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])

  await call('restorePath', { path: join(other, 'copied.txt') })
  expect(await statesIn(other)).toEqual({ 'copied.txt': 'read', 'ferry.txt': 'read' })
  await expect(call('restorePath', { path: join(other, 'ferry.txt') })).rejects.toThrow(/Nothing at/)
})

test('a file can be forgotten under a name that no scan has seen yet', async () => {
  const { footnote, call, folder, statesIn } = await setUp()
  await statesIn(folder)
  renameSync(join(folder, 'diary.txt'), join(folder, 'new.txt'))
  await call('forgetFile', { path: join(folder, 'new.txt') })
  expect(await statesIn(folder)).toEqual({ 'new.txt': 'skipped' })
  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])
})

test('removing a folder that lies inside another erases it there too, until it is added again', async () => {
  const { footnote, call, folder, statesIn } = await setUp({
    'own/diary.txt': DIARY,
    'own/ferry.txt': FERRY['ferry.txt'],
    ...FERRY,
  })
  const inner = join(folder, 'own')
  await statesIn(inner)
  const library = await watchFolder(footnote, folder)
  await library.shows({ 'ferry.txt': 'read', 'own/diary.txt': 'read', 'own/ferry.txt': 'read' })

  expect(await call('removeFolder', { folder: inner })).toMatchObject({ keptBy: [] })

  writeFileSync(join(inner, 'new.txt'), SECRET)
  renameSync(join(inner, 'diary.txt'), join(folder, 'diary.txt'))
  writeFileSync(join(folder, 'ferry.txt'), FERRY['ferry.txt'])
  await statesIn(folder)
  await library.shows({
    'diary.txt': 'forgotten',
    'ferry.txt': 'read',
    'own/ferry.txt': 'forgotten',
    'own/new.txt': 'forgotten',
  })
  expect(filesHolding(footnote.host.home, SECRET)).toEqual([])

  await call('addFolder', { folder: inner })
  await library.shows({ 'diary.txt': 'forgotten', 'ferry.txt': 'read', 'own/ferry.txt': 'read', 'own/new.txt': 'read' })
})

test('removing a folder also removes those inside it', async () => {
  const { footnote, call, folder, folders, statesIn } = await setUp({ 'own/diary.txt': DIARY })
  for (const path of [folder, join(folder, 'own')]) await statesIn(path)
  await call('removeFolder', { folder })
  expect([await folders(), filesHolding(footnote.host.home, SECRET)]).toEqual([[], []])
  expect(await statesIn(folder)).toEqual({ 'own/diary.txt': 'read' })
})

test.each(['removed', 'left by its last thread'])('no path outlives a folder that is %s', async (how) => {
  const { footnote, call, statesIn } = await setUp()
  const names = {
    [`${SECRET}.txt`]: 'A diary.',
    [`${SECRET} 2.txt`]: FERRY['ferry.txt'],
    [`${SECRET} 3.txt`]: 'Notes.',
  }
  const folder = makeFolder(names)
  const { threadId } = await footnote.research('What is the ferry fare?', { folder })
  await statesIn(makeFolder(FERRY))
  await call('forgetFile', { path: join(folder, `${SECRET}.txt`) })
  const details = { title: 'Mine', authors: [], published: null, doi: null }
  await call('correctDetails', { path: join(folder, `${SECRET} 3.txt`), details })
  rmSync(join(folder, `${SECRET} 3.txt`))
  await footnote.research('What is the ferry fare?', { threadId, folder, task: ASK })

  if (how === 'removed') await call('removeFolder', { folder })
  await call('deleteThread', { threadId })

  expect([SECRET, folder].flatMap((word) => filesHolding(footnote.host.home, word))).toEqual([])
  expect(await statesIn(folder)).toMatchObject({ [`${SECRET}.txt`]: 'skipped' })
})
