// Stores one of everything that a user can store. What a release adds belongs here before it is frozen.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { PDFDocument } from 'pdf-lib'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import { sourceOfCollection } from '@shared/contract/zotero'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import type { Chart } from '@shared/report/schema'
import { DEFAULT_LIMITS } from '@shared/runs/depth'
import { xlsxWithHiddenSheet } from '../archives'
import { chartPdf } from '../chart'
import { critique, evidenceIn, tagged } from '../cooperative-model'
import { ASK, BOTH, Driver, type Outcome } from '../driver'
import { lockedPdf } from '../locked-pdf'
import { startHttpServer, TIMETABLE } from '../mcp-server'
import { startOAuthServers } from '../oauth-server'
import { annotate, makePdf, scanOf } from '../pdf'
import { NEVER, startScriptedModel, type Role, type Script, type ScriptedModel } from '../scripted-model'
import { PAGES, QUESTION } from '../small-world'
import { studies, STUDY_COLUMNS, tableTask } from '../studies'
import { startWebServer } from '../web-server'
import { ZoteroLibrary } from '../zotero'

interface Scene {
  footnote: Driver
  model: ScriptedModel
  /** Where the user's files are. */
  scratch: string
  folder: string
  /** A file outside the library. */
  dropped: string
}

type Options = Parameters<Driver['start']>[1]

const ARTICLE = { kind: 'article', ...DEFAULT_ARTICLE, fromReport: false } as const
const REFRESH = { kind: 'refresh', shareDocuments: false } as const
const ledgerWith = (cost: string): string => `Our ledger says the tidal turbine cost ${cost}. Paid in: June.`

export async function useEverything(home: string, scratch: string): Promise<void> {
  const [model, web, ferries, wiki] = await Promise.all([
    startScriptedModel(),
    startWebServer({ pages: PAGES }),
    startHttpServer(),
    startOAuthServers(),
  ])
  const openBrowser = (url: string): Promise<void> => fetch(url).then(() => undefined)
  const footnote = new Driver({ home, env: { ...model.env, ...web.env }, openBrowser })
  const scene = { footnote, model, scratch, folder: join(scratch, 'papers'), dropped: join(scratch, 'ledger.txt') }

  await chooseSettings(scene)
  await fillLibrary(scene)
  await editReport(scene)
  await useProject(scene, web.urlOf('/gazette'))
  await finishRuns(scene)
  await useServers(scene, { url: `${ferries.origin}/mcp`, headers: ferries.headers }, wiki.url)
  await leaveRunsUnfinished(scene)
  await footnote.workspace.call('pauseIndexing', { folder: scene.folder, isPaused: true })

  await footnote.workspace.close()
  await Promise.all([model, web, ferries, wiki].map((server) => server.close()))
}

async function chooseSettings({ footnote }: Scene): Promise<void> {
  await footnote.configure(
    {
      theme: 'dark',
      isSetUp: true,
      models: [
        { provider: 'compatible/lab', model: 'large' },
        { provider: 'groq', model: 'spare' },
      ],
      readerModel: { provider: 'ollama', model: 'small' },
      addresses: { 'compatible/lab': 'https://models.example/v1' },
      anthropicWorkspace: 'wrkspc_example',
      prices: { scripted: { input: 2, output: 8 } },
      cap: { costUsd: 5, tokens: 500_000 },
      contextTokens: 48_000,
      limits: { ...DEFAULT_LIMITS, deep: { ...DEFAULT_LIMITS.deep, rounds: 4 } },
      acceptScore: 7,
      ocrLanguage: 'eng',
      searxngUrl: 'https://reader:none@search.example',
    },
    { groq: 'a-key-that-opens-nothing', 'compatible/lab': 'nor-does-this', langsmith: 'nor-this' },
  )
  await footnote.workspace.call('chooseSearchModels', { consent: 'off', embedder: 'multilingual', checking: 'off' })
}

async function fillLibrary({ footnote, folder, dropped }: Scene): Promise<void> {
  const { call } = footnote.workspace
  const survey = await PDFDocument.load(
    await makePdf(['A survey of the harbour.', 'The tidal turbine cost less than the pier.']),
  )
  annotate(survey.getPage(1), 'Highlight', [70, 84, 300, 100], 'Compare with the ledger')
  const files = {
    ...studies(2),
    'ledger.txt': ledgerWith('4.2 million'),
    'survey.pdf': await survey.save(),
    'harbour.pdf': await chartPdf(),
    'slip.png': await scanOf('The mooring fee is 12 pounds.'),
    'locked.pdf': await lockedPdf('The dredging contract ends in May.', 'sesame'),
    'torn.pdf': '%PDF-1.4 torn',
    'catches.csv': 'year,tonnes\n2029,40\n2030,55\n',
    'mills.xlsx': xlsxWithHiddenSheet('The mill grinds barley.', 'The miller earns nine guineas.'),
    'menu.txt': Buffer.from('The caf\xe9 on the quay serves cr\xeapes.', 'latin1'),
    'works.bib':
      '@report{survey2030, title = {A survey of the harbour}, author = {{Harbour Trust}}, year = 2030, file = {survey.pdf}}',
    'diary.txt': 'A diary, which is to be forgotten.',
    'old/minutes.txt': 'Minutes, in a folder that is to be removed.',
  }
  mkdirSync(join(folder, 'old'), { recursive: true })
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  writeFileSync(dropped, ledgerWith('4.2 million'))

  for (const one of [folder, join(folder, 'old')]) await call('addFolder', { folder: one })
  await footnote.workspace.indexFolder(folder, () => undefined)
  const at = (name: string): { path: string } => ({ path: join(folder, name) })
  await call('unlockFile', { ...at('locked.pdf'), password: 'sesame' })
  await call('chooseReading', { ...at('mills.xlsx'), choices: { included: ['Wages'] } })
  await call('chooseReading', { ...at('menu.txt'), choices: { encoding: 'windows-1250' } })
  const details = { title: 'The ledger', authors: ['Mill Society'], published: '2020', doi: '10.5555/ledger' }
  await call('correctDetails', {
    ...at('ledger.txt'),
    details: { ...details, kind: 'Accounts', period: 'fiscal 2020' },
  })
  await call('tagDocuments', { projectId: null, paths: [at('survey.pdf').path], add: ['to read'], remove: [] })
  await call('forgetFile', at('diary.txt'))
  await call('removeFolder', { folder: join(folder, 'old') })
  await footnote.workspace.indexFolder(folder, () => undefined)
}

/** A report of two drafts, with an outline and a chart, that is edited in every way and then refreshed. */
async function editReport({ footnote, model, folder }: Scene): Promise<void> {
  const { call, viewOf } = footnote.workspace
  model.script = (request) => {
    if (request.role === 'critic') return critique(model.count('critic') === 1 ? 5 : 9)
    if (request.role === 'change') return { text: `In short: ${tagged('selected', request)[0]}` }
    if (request.role !== 'writer') return undefined
    const cite = (words: string): string => `[${evidenceIn(request).find(({ quote }) => quote.includes(words))?.alias}]`
    const [ledger, survey] = [cite('ledger says'), cite('the pier')]
    const table = `| Record | Millions |\n|-|-|\n| Ledger | 4.2 ${ledger} |\n| Gazette | 4.2 ${cite('to build')} |`
    const cost = `The turbine cost 4.2 million ${ledger}. That is less than the pier ${survey}. Seals like it ${survey}.`
    return { text: `# The turbine\n\n## Cost\n\n${cost}\n\n## Records\n\n${table}` }
  }
  const headings = ['Cost', 'Records'].map((text) => ({ level: 2, text, guidance: 'Give the figures.' }) as const)
  const shape = { outline: { headings }, length: 'short', audience: 'The trustees', language: 'English' } as const
  const { threadId, runId } = await footnote.research(QUESTION, {
    folder,
    reach: BOTH,
    task: { kind: 'research', shape },
  })
  await footnote.watch(runId)

  const at = (): { runId: string; revision: string } => ({ runId, revision: viewOf(runId).revision })
  await call('chooseDraft', { ...at(), number: 1 })
  await call('reviewSentence', { ...at(), sentence: 2, decision: 'remove' })
  await call('undoEdit', at())
  await call('reviewSentence', { ...at(), sentence: 2, decision: 'accept' })
  await footnote.retype(runId, 1, 'The pier cost more.')
  const first = { block: 1, sentence: 0 }
  await call('proposeChange', { ...at(), id: 'change', selection: { first, last: first }, instruction: 'Be brief' })
  await call('acceptChange', { id: 'change' })
  const report = viewOf(runId).report!
  const chart: Chart = { kind: 'bar', title: 'Cost by record', x: 0, y: [1] }
  const blocks = report.blocks.map((block) => (block.type === 'table' ? { ...block, chart } : block))
  await call('editReport', { ...report, ...at(), id: 'chart', blocks })
  await call('checkEdits', { runId })
  assert.ok(
    viewOf(runId).report?.blocks.some((block) => 'chart' in block),
    'The report has no chart.',
  )

  assert.ok(
    report.citations.some(({ source }) => source.startsWith('http')),
    'The report cites no web page.',
  )

  model.script = () => undefined
  const answer = await footnote.research('What was paid in June?', { threadId, folder, task: ASK })
  await footnote.watch(answer.runId)
  await call('addAnswerToReport', answer)
  const subject = { kind: 'sentences', runId, first: 0, last: 1 } as const
  await call('addNoteToReport', { ...(await call('saveNote', { subject, remark: 'For the summary' })), threadId })
  await call('renameThread', { threadId, title: 'The turbine, for the trustees' })
  await call('pinThread', { threadId, isPinned: true })
  writeFileSync(join(folder, 'ledger.txt'), ledgerWith('4.6 million'))
  await footnote.research(REFRESH_REPORT, { threadId, folder, reach: BOTH, task: REFRESH })
}

async function useProject({ footnote, scratch, folder, dropped }: Scene, url: string): Promise<void> {
  const { call } = footnote.workspace
  const zotero = new ZoteroLibrary(join(scratch, 'zotero'))
  const item = zotero.addItem({
    collection: zotero.addCollection('Tides'),
    fields: { title: 'Tidal power', date: '2029', DOI: '10.5555/tides', publicationTitle: 'Marine Energy' },
    authors: [['Author', 'First'], ['Tidal Institute']],
    tags: ['energy'],
  })
  const text = 'The tidal turbine cost more than planned.'
  const paper = zotero.storeFile(item, 'tides.pdf', await makePdf([text]))
  zotero.highlight(paper, { text, comment: 'By how much?', rects: [[70, 692, 290, 708]] })
  zotero.addNote(item, '<p>Ask the authors about the overrun.</p>')
  const listed = await call('listZoteroCollections', { folder: zotero.folder })

  const { projectId } = await call('createProject', { name: 'Harbour', instructions: 'Give sums in pounds.' })
  await call('addProjectPaths', { projectId, paths: [folder, dropped] })
  await call('addProjectZotero', { projectId, sources: [sourceOfCollection(listed.folder, listed.collections[1]!)] })
  await call('saveProjectPage', { projectId, url })
  const tickedOut = [join(folder, 'ledger.txt'), dropped]
  const { runId, report } = await footnote.research('Did the tidal turbine cost more than planned?', {
    projectId,
    tickedOut,
    task: ASK,
  })
  await call('saveNote', { subject: { kind: 'answer', runId }, remark: '' })
  await call('saveNote', {
    subject: { kind: 'passage', projectId, passage: report.citations[0]! },
    remark: 'Check this',
  })
  await call('tagDocuments', { projectId, paths: [join(folder, 'survey.pdf')], add: ['key source'], remove: [] })
  await call('visitProject', { projectId })
  zotero.db.close()
}

async function finishRuns(scene: Scene): Promise<void> {
  const { footnote, scratch, folder, dropped } = scene
  const { call } = footnote.workspace
  await footnote.research('What is the mooring fee?', { folder, picked: [join(folder, 'slip.png')], task: ASK })
  const query = await answerWith(scene, 'query', { sql: 'SELECT sum(tonnes) FROM catches' }, 'Boats landed 95 tonnes')
  const figure = { document: 'harbour.pdf', page: 1, figure: 'Figure 1' }
  const picture = await answerWith(scene, 'view_page', figure, 'Summer had about 210 passengers a day')
  assert.ok(query.report.citations[0]?.query && picture.report.citations[0]?.region, 'No query or picture is cited.')

  await footnote.research('The tidal turbine’s cost', { files: [dropped], task: ARTICLE })
  writeFileSync(join(scratch, 'draft.md'), 'The tidal turbine cost 9 million [ledger](ledger.txt). Seals like it.')
  await footnote.research('Audit', { files: [dropped], task: { kind: 'audit', file: join(scratch, 'draft.md') } })

  const picked = Object.keys(studies(2)).map((name) => join(folder, name))
  const { runId } = await footnote.start('Naps', { folder, picked, task: tableTask(STUDY_COLUMNS, true) })
  await footnote.reply(runId)
  await footnote.watch(runId)
  const cells = picked.map((source) => ({ runId, source, question: 'Sample size' }))
  for (const cell of cells) await call('correctCell', { ...cell, value: '120 adults' })
  await call('restoreCell', cells[1]!)

  const session = await footnote.workspace.restrict({ selection: { folder }, web: false, maxCostUsd: 1 })
  const started = await session.start(QUESTION, 'quick', false)
  while (session.isAtWork(started)) await sleep(20)
}

/** An answer that calls one tool, and cites its result. */
async function answerWith(
  { footnote, model, folder }: Scene,
  name: string,
  args: object,
  sentence: string,
): Promise<Outcome> {
  model.script = ({ role, turn, body }) => {
    if (role !== 'ask') return undefined
    const result = body.messages.findLast((message) => message.role === 'tool')?.content
    return turn === 0 ? { tools: [{ name, args }] } : { text: `${sentence} ${/\[E\d+\]/.exec(result ?? '')?.[0]}.` }
  }
  const outcome = await footnote.research(`${sentence}?`, { folder, task: ASK })
  model.script = () => undefined
  return outcome
}

async function useServers(scene: Scene, ferries: object, wikiUrl: string): Promise<void> {
  const { call } = scene.footnote.workspace
  await call('addMcpServers', { json: JSON.stringify({ ferries, wiki: { url: wikiUrl } }) })
  await call('checkMcpServer', { server: 'ferries' })
  await call('setMcpTool', { server: 'ferries', tool: 'timetable', use: 'unasked' })
  await call('signInToMcpServer', { server: 'wiki' })
  await call('setMcpTool', { server: 'wiki', tool: 'book', use: 'off' })
  await answerWith(scene, 'ferries__timetable', { route: 'Skerry' }, TIMETABLE.slice(0, -1))
  const notes = { command: 'notes-server', args: ['--shelf', 'harbour'], env: { TOKEN: 'none' } }
  await call('addMcpServers', { json: JSON.stringify({ notes }) })
  await call('setMcpServerLocal', { server: 'notes', staysLocal: true })
}

/** They read only a dropped file, so that they can go on where neither the folder nor any server is. */
async function leaveRunsUnfinished({ footnote, model, dropped }: Scene): Promise<void> {
  const { call } = footnote.workspace
  const start = async (script: Script, options: Options, question: string = QUESTION): Promise<string> => {
    model.script = script
    const { runId } = await footnote.start(question, { files: [dropped], ...options })
    return runId
  }
  const holding =
    (held: Role): Script =>
    ({ role }) =>
      role === held ? NEVER : undefined
  /** Leaves a run waiting for a reply that never comes. */
  async function cutOff(role: Role, options: Options): Promise<string> {
    const before = model.count(role)
    const runId = await start(holding(role), options)
    while (model.count(role) === before) {
      if (footnote.workspace.viewOf(runId).status !== 'running') await footnote.reply(runId)
      await sleep(20)
    }
    return runId
  }

  await footnote.watch(
    await start(({ role }) => (role === 'clarify' ? { json: { question: 'In which year?' } } : undefined), {}),
  )
  await footnote.watch(await start(() => undefined, { skipClarifying: true }))
  await footnote.watch(await start(() => undefined, { task: tableTask(['Paid in'], true) }))
  const booking = { tools: [{ name: 'ferries__book', args: { route: 'Skerry' } }] }
  await footnote.watch(await start(({ turn }) => (turn === 0 ? booking : undefined), { task: ASK }))
  const refusal = { error: { status: 401, body: { error: { message: 'The key has expired.' } } } }
  await footnote.watch(await start(() => refusal, { task: ASK }))

  const steered = await cutOff('writer', { skipClarifying: true })
  await call('steer', { runId: steered, text: 'Say when it was paid.' })
  await call('writeNow', { runId: steered })
  await call('cancel', { runId: await cutOff('analyst', { skipClarifying: true, depth: 'quick' }) })
  await cutOff('editor', { task: ARTICLE })
  await cutOff('cells', { task: tableTask(['Paid in']) })
  await cutOff('judge', {
    task: { kind: 'audit', file: null },
    pasted: 'The tidal turbine was costly [ledger](ledger.txt).',
  })

  model.script = () => undefined
  const { threadId, runId } = await footnote.research(QUESTION, { files: [dropped], depth: 'quick' })
  await footnote.watch(runId)
  await footnote.watch((await call('forkRun', { runId, checkpointId: null, steering: 'Say when.' })).runId)
  writeFileSync(dropped, `${ledgerWith('4.2 million')} The tidal turbine cost 1 million more to connect.`)
  await cutOff('additions', { threadId, task: REFRESH })
}
