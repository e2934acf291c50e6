import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { REFRESH_REPORT, summariseRefresh } from '@shared/refresh/schema'
import { sentencesOf, textOf } from '@shared/report/reading'
import { resultOf } from '@shared/runs/result'
import { claimsIn, evidenceIn } from '@testing/cooperative-model'
import { ASK, DOCUMENTS, WEB, type Driver, type Outcome } from '@testing/driver'
import { HARBOUR_QUESTION, surveyFiles, surveyScript, USUAL_FIGURES } from '@testing/harbours'
import { NEVER, type Script } from '@testing/scripted-model'
import { startWeb } from '@testing/web-access'
import { articlePage, type PageReply } from '@testing/web-server'
import { FASTLY_CHALLENGE, paywalled } from '@testing/web-walls'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const task = { kind: 'refresh', shareDocuments: false } as const
const FILES = surveyFiles(USUAL_FIGURES)
const QUESTION = 'What did the tidal turbine cost?'

const changesOf = ({ refresh }: Outcome) => refresh?.changes.map(({ kind, was, now }) => [kind, now ?? was])

async function expectQuotesInTheirCopies(footnote: Driver, { report, refresh }: Outcome) {
  const compared = refresh?.changes.flatMap(({ before, after }) => [...before, ...after]) ?? []
  for (const { snapshotId, start, end, quote } of [...report.citations, ...compared])
    expect((await footnote.workspace.call('getSnapshot', { snapshotId })).text.slice(start, end)).toBe(quote)
}

async function surveyed() {
  const model = await startModel(surveyScript(USUAL_FIGURES))
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder(FILES)
  const first = await footnote.research(HARBOUR_QUESTION, { folder })
  const options = { threadId: first.threadId, folder, task }
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
  return { model, footnote, folder, first, options, write, refresh: () => footnote.research(REFRESH_REPORT, options) }
}

const rewriting: Script = (request) => {
  if (request.role !== 'repair') return undefined
  const { alias } = evidenceIn(request).find(({ quote }) => quote.includes('Tolmouth quay'))!
  return { json: { repairs: claimsIn(request).map(({ id }) => ({ id, text: `Tolmouth has 250 berths [${alias}].` })) } }
}

test('sources that are unchanged, renamed, or changed elsewhere cost no model call, and the user’s edits carry over', async () => {
  const { footnote, folder, first, write, refresh } = await surveyed()
  await footnote.workspace.call('reviewSentence', {
    runId: first.runId,
    revision: '',
    sentence: 0,
    decision: 'remove',
  })
  renameSync(join(folder, 'skarvik.md'), join(folder, 'north.md'))
  write('tolmouth.md', FILES['tolmouth.md']!.replace('\n\n', '\n\nThe office is shut on Sundays.\n\n'))
  write('recipes.md', 'Boil the potatoes for twenty minutes, and count on two for each guest.')

  const second = await refresh()
  expect(second).toMatchObject({ status: 'completed', metrics: { modelCalls: 0 } })
  expect(summariseRefresh(second.refresh!)).toMatch(/^No claim has changed since .*: 15 claims still hold\.$/)
  expect(second.refresh?.sources.map(({ state }) => state)).toEqual(['moved', 'changed'])
  expect(new Set(second.report.citations.map(({ name }) => name))).toEqual(new Set(['north.md', 'tolmouth.md']))
  expect(sentencesOf(second.report.blocks).map(textOf)).toEqual(sentencesOf(first.report.blocks).map(textOf).slice(1))
  await expectQuotesInTheirCopies(footnote, second)
})

test('a changed claim is rewritten, news is added, and the result is a report like any other', async () => {
  const { model, footnote, folder, first, options, write, refresh } = await surveyed()
  model.script = rewriting
  write('tolmouth.md', FILES['tolmouth.md']!.replace('239 berths', '250 berths'))
  write('westby.md', 'At Westby, the harbour survey could count only 19 dinghies.')
  write('copy.md', `Notes.\n\n${FILES['skarvik.md']}`)

  const second = await refresh()
  expect(changesOf(second)).toEqual([
    ['changed', 'Tolmouth has 250 berths.'],
    ['new', 'One source reports: At Westby, the harbour survey could count only 19 dinghies.'],
  ])
  expect(second.refresh?.changes[0]?.reason).toBe('The source now gives “250” where it gave “239”.')
  expect(resultOf('', second, '').claims.filter(({ change }) => change !== 'holds')).toMatchObject([
    { change: 'changed', verdict: 'supported' },
    { change: 'new', verdict: 'supported' },
  ])
  await expectQuotesInTheirCopies(footnote, second)
  expect(footnote.workspace.viewOf(first.runId).report).toEqual(first.report)
  const { content } = await footnote.workspace.call('exportReport', { runId: second.runId, format: 'md' })
  expect(content).toContain('**Changed:** “Tolmouth has 239 berths.” now reads “Tolmouth has 250 berths.”')

  rmSync(join(folder, 'westby.md'))
  const third = await refresh()
  expect(changesOf(third)).toEqual([['gone', expect.stringContaining('19 dinghies')]])
  expect(third.metrics.modelCalls).toBe(0)
  await footnote.workspace.call('reviewSentence', {
    runId: third.runId,
    revision: '',
    sentence: 0,
    decision: 'remove',
  })

  await footnote.research('How many berths has Tolmouth?', { ...options, task: ASK })
  const revised = await footnote.research('Shorter.', { ...options, task: { kind: 'research', builds: 'revise' } })
  expect(revised.basis?.question).toBe(HARBOUR_QUESTION)
  expect(revised.report.citations.map(({ quote }) => quote).join()).toContain('250 berths')
  await footnote.workspace.call('forgetFile', { path: join(folder, 'tolmouth.md') })
  await expectQuotesInTheirCopies(footnote, second)
})

test('a refresh that is cut off resumes without repeating a call, and one under a cap flags what it cannot rewrite', async () => {
  const { model, footnote, options, write } = await surveyed()
  write('tolmouth.md', FILES['tolmouth.md']!.replace('239 berths', '250 berths'))
  model.requests.length = 0
  model.script = (request) => (model.count('repair') > 0 && request.role === 'judge' ? NEVER : rewriting(request))
  const { runId } = await footnote.start(REFRESH_REPORT, options)
  await expect
    .poll(() => model.requests.slice(-2).map(({ role }) => role), { timeout: 20_000 })
    .toEqual(['repair', 'judge'])
  await footnote.workspace.close()

  model.requests.length = 0
  model.script = rewriting
  const reopened = openFootnote({ home: footnote.host.home, env: model.env })
  await reopened.resume(runId)
  expect((await reopened.finish(runId)).refresh?.changes).toMatchObject([{ now: 'Tolmouth has 250 berths.' }])
  expect(model.requests.map(({ role }) => role)).toEqual(['judge'])

  write('tolmouth.md', FILES['tolmouth.md']!.replace('239 berths', '260 berths'))
  const capped = await reopened.research(REFRESH_REPORT, { ...options, cap: { costUsd: null, tokens: 1 } })
  expect(capped).toMatchObject({ status: 'partial', metrics: { modelCalls: 0 } })
  expect(resultOf('', capped, '').claims.filter(({ change }) => change !== 'holds')).toMatchObject([
    { text: 'Tolmouth has 250 berths.', change: 'changed', verdict: 'unsupported' },
  ])
})

test('the judge decides on reworded passages, arithmetic is worked anew, and the user’s words are left to them', async () => {
  const { model, footnote, first, write, refresh } = await surveyed()
  const typed = 'By my count Skarvik has 400 boats.'
  await footnote.retype(first.runId, 2, typed)
  write('skarvik.md', FILES['skarvik.md']!.replace('400 boats', '410 boats').replace('also counted', 'went on to list'))
  write('tolmouth.md', FILES['tolmouth.md']!.replace('262 pilots', '262 former pilots').replace(/ The harbour.*/, ''))
  model.script = (request) => {
    const claims = claimsIn(request)
    const verdictOn = (text: string) => (/Pilots work at Tolmouth/.test(text) ? 'contradicted' : 'supported')
    if (request.role === 'judge')
      return { json: { verdicts: claims.map(({ id, text }) => ({ id, verdict: verdictOn(text) })) } }
    const cites = evidenceIn(request).flatMap(({ alias, quote }) => (/410|285/.test(quote) ? `[${alias}]` : []))
    const sums = claims.filter(({ text }) => /^(In all|By my)/.test(text))
    return {
      json: {
        repairs: sums.map(({ id }) => ({ id, text: `In all there are 695 boats ${cites.join('')}[= 410 + 285].` })),
      },
    }
  }
  const claims = resultOf('', await refresh(), '').claims.filter(({ change }) => change !== 'holds')
  expect(claims.map(({ text, change, verdict }) => [text, change, verdict])).toEqual([
    ['The two fleets come to 685 boats.', 'changed', 'unsupported'],
    [typed, 'changed', 'unsupported'],
    ['Tolmouth has 239 berths.', 'changed', 'unsupported'],
    ['Pilots work at Tolmouth.', 'contradicted', 'unsupported'],
    ['In all there are 695 boats.', 'changed', 'supported'],
    ['A daily visit to all boats makes 250025 visits a year.', 'changed', 'unsupported'],
  ])
})

test.each([
  ['beside it', 'Tolmouth quay.', 'Tolmouth quay. That was later revised down to 220.'],
  ['in its own sentence', 'Tolmouth quay.', 'Tolmouth quay, since revised down to 220.'],
  ['further down', /$/, '\n## Update\n\nThe berths counted along the Tolmouth quay now stand at 220.\n'],
])('a figure that is revised %s is a doubt until a chat model has read that', async (_, old, revised) => {
  const { footnote, options, write } = await surveyed()
  write('tolmouth.md', FILES['tolmouth.md']!.replace(old, revised))
  const unjudged = await footnote.research(REFRESH_REPORT, { ...options, cap: { costUsd: null, tokens: 1 } })
  expect(resultOf('', unjudged, '').claims.filter(({ change }) => change !== 'holds')).toMatchObject([
    {
      text: 'Tolmouth has 239 berths.',
      change: 'changed',
      verdict: 'unchecked',
      unfound: ['239'],
      reason: expect.stringContaining('“220”'),
    },
  ])
})

test('a revised figure is written again, and a summary that repeats it is a doubt', async () => {
  const { model, write, refresh } = await surveyed()
  write('skarvik.md', FILES['skarvik.md']!.replace('quay.', 'quay. That was later revised down to 300.'))
  model.script = (request) => {
    const claims = claimsIn(request).filter(({ text }) => text.startsWith('Skarvik has 354'))
    const alias = evidenceIn(request).find(({ quote }) => quote.includes('revised down'))?.alias
    if (request.role === 'repair')
      return { json: { repairs: claims.map(({ id }) => ({ id, text: `Skarvik has 300 berths [${alias}].` })) } }
    const verdicts = claims.map(({ id }) => ({ id, verdict: 'contradicted' }))
    return request.role === 'judge' && alias && claims.length > 0 ? { json: { verdicts } } : undefined
  }
  expect(resultOf('', await refresh(), '').claims.filter(({ change }) => change !== 'holds')).toMatchObject([
    { text: 'Above all, Skarvik offers 354 berths.', change: 'changed', unfound: ['354'] },
    { text: 'Skarvik has 300 berths.', change: 'contradicted', verdict: 'supported' },
  ])
})

test('a source that has gone is news once, and its claims keep their mark', async () => {
  const { folder, refresh } = await surveyed()
  rmSync(join(folder, 'tolmouth.md'))
  const [second, third] = [await refresh(), await refresh()]
  expect(second.refresh?.changes).not.toEqual([])
  expect(summariseRefresh(third.refresh!)).toMatch(/^Nothing has changed/)
  const marksOf = (view: Outcome) => resultOf('', view, '').claims.map(({ change }) => change)
  expect(marksOf(third)).toEqual(marksOf(second))
})

test('a new source that says otherwise contradicts a claim, which keeps its own citation', async () => {
  const { model, write, refresh } = await surveyed()
  write('recount.md', 'A second harbour survey count shows that Tolmouth has 90 sheds.')
  model.script = (request) => {
    const contradicts = claimsIn(request).flatMap(({ id, text }) => (/^Tolmouth has \d+ sheds/.test(text) ? id : []))
    const additions = [
      { text: 'A recount found 90 sheds at Tolmouth [E1].', contradicts },
      { text: 'It has 77 cats [E1].' },
    ]
    return request.role === 'additions' ? { json: { additions } } : undefined
  }
  expect((await refresh()).refresh?.changes).toMatchObject([
    { kind: 'contradicted', before: [{ name: 'tolmouth.md' }], after: [{ name: 'recount.md' }] },
    { kind: 'new', now: 'A recount found 90 sheds at Tolmouth.' },
  ])
})

test('a new source that bears on a claim is put to the model, though it answers no question', async () => {
  const { model, write, refresh } = await surveyed()
  write('fire.md', 'A fire has left Tolmouth without sheds.')
  model.script = ({ role }) => (role === 'additions' ? { json: { additions: [] } } : undefined)
  await refresh()
  expect(model.requests.at(-1)!.text).toContain('A fire has left')
})

test('a page that is gone is told from one that cannot be reached, and the old searches find new pages', async () => {
  const page = (fact: string): PageReply => ({
    body: articlePage({
      title: 'Notes',
      paragraphs: [fact, 'Visitors may watch the work from the old stone pier on any weekday.'],
    }),
  })
  const replies: Record<string, PageReply> = {
    '/a': page('The tidal turbine cost 4 million euros to build.'),
    '/b': page('Mooring the tidal turbine cost far more than planned.'),
    '/c': page('The cost of the tidal turbine was covered by the county.'),
    '/d': page('Insuring the tidal turbine will cost 80,000 euros a year.'),
  }
  const found = ['/a', '/b', '/c']
  const web = await startWeb({
    pages: Object.fromEntries(Object.keys(replies).map((path) => [path, () => replies[path]!])),
    search: () => found,
  })
  const footnote = openFootnote({ env: web.env })
  const { threadId } = await footnote.research(QUESTION, { reach: WEB })
  const queries = web.queries.splice(0)
  Object.assign(replies, { '/a': { status: 410 }, '/b': { status: 503 } })
  replies['/c'] = page('The cost of the tidal turbine was not covered by the county.')
  found.push('/d')

  const second = await footnote.research(REFRESH_REPORT, { threadId, task, reach: WEB })
  expect(Object.fromEntries(changesOf(second) ?? [])).toEqual({
    gone: 'The tidal turbine cost 4 million euros to build.',
    unreached: 'Mooring the tidal turbine cost far more than planned.',
    changed: 'The cost of the tidal turbine was not covered by the county.',
    new: 'Insuring the tidal turbine will cost 80,000 euros a year.',
  })
  expect([second.status, second.report.writtenBy, web.queries]).toEqual(['partial', null, queries])
  await expectQuotesInTheirCopies(footnote, second)

  web.requests.length = 0
  const offline = await footnote.research(REFRESH_REPORT, { threadId, task, reach: DOCUMENTS })
  expect(new Set(offline.refresh?.changes.map(({ kind }) => kind))).toEqual(new Set(['unreached']))
  expect([offline.status, web.requests]).toEqual(['completed', []])
})

test('a page that has gone behind a paywall or a challenge is not rechecked, unless its teaser has the passage', async () => {
  const cost = 'The tidal turbine cost 4 million euros to build.'
  const opening = 'The island has drawn its power from the mainland for as long as anyone there can remember.'
  const article = (...paragraphs: string[]) => ({ title: 'Island news', paragraphs })
  let body = articlePage(article(opening, cost))
  const web = await startWeb({ pages: { '/a': () => ({ body }) }, search: () => ['/a'] })
  const footnote = openFootnote({ env: web.env })
  const { threadId } = await footnote.research(QUESTION, { reach: WEB })
  const refreshWith = (page: string) => {
    body = page
    return footnote.research(REFRESH_REPORT, { threadId, task, reach: WEB })
  }

  for (const wall of [paywalled(article(opening)), FASTLY_CHALLENGE]) {
    const view = await refreshWith(wall)
    expect([view.status, changesOf(view)]).toEqual(['partial', [['unreached', cost]]])
    await expectQuotesInTheirCopies(footnote, view)
  }
  const dearer = cost.replace('4', '5')
  expect(changesOf(await refreshWith(paywalled(article(opening, dearer))))).toEqual([['changed', dearer]])
})

test('a folder that is away is not gone, and a thread with no report says what to do instead', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({ 'in/cost.txt': 'The tidal turbine cost 4 million euros to build.' }) + '/in'
  const { threadId } = await footnote.research(QUESTION, { folder })
  renameSync(folder, `${folder}-moved`)
  const away = await footnote.research(REFRESH_REPORT, { threadId, folder, task })
  expect([away.status, away.refresh?.changes[0]?.kind]).toEqual(['partial', 'unreached'])
  const found = await footnote.research(REFRESH_REPORT, { threadId, folder: `${folder}-moved`, task })
  expect(found.refresh).toMatchObject({ changes: [], sources: [{ state: 'moved' }] })

  const asked = await footnote.research('What is 2 + 2?', { task: ASK })
  await expect(footnote.start(REFRESH_REPORT, { threadId: asked.threadId, task })).rejects.toThrow('no finished report')
})
