import { expect, test } from 'vitest'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import { tagged } from '@testing/cooperative-model'
import type { Script } from '@testing/scripted-model'
import { verdictsOf } from '@testing/team'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'
import { slugOf } from './seo'
import { afterDraft, routeOf, type Progress } from './state'

const TOPIC = 'The ferry fare'
const FARES = { 'fares.txt': 'The ferry fare is 4 pounds.' }
const ARTICLE = { kind: 'article', ...DEFAULT_ARTICLE, audience: 'islanders', fromReport: false } as const
const START: Progress = {
  isResearched: false,
  canWrite: true,
  draft: null,
  edit: null,
  verdict: null,
  rewrites: 0,
  hasSeo: false,
}
const DRAFTED: Progress = { ...START, isResearched: true, draft: 1 }

async function written(script: Script) {
  const model = await startModel(script)
  const footnote = openFootnote({ env: model.env })
  return { model, footnote, ...(await footnote.research(TOPIC, { task: ARTICLE, folder: makeFolder(FARES) })) }
}

test.each<[Partial<Progress>, string]>([
  [START, 'researcher'],
  [{ draft: null }, 'writer'],
  [{ draft: null, canWrite: false }, 'seo'],
  [{ draft: null, canWrite: false, hasSeo: true }, 'finish'],
  [{}, 'editor'],
  [{ verdict: 'approve', edit: 2 }, 'seo'],
  [{ verdict: 'rewrite', edit: 2 }, 'writer'],
  [{ rewrites: 1 }, 'editor'],
  [{ rewrites: 1, verdict: 'approve' }, 'seo'],
  [{ rewrites: 1, verdict: 'rewrite' }, 'seo'],
  [{ rewrites: 1, verdict: 'rewrite', hasSeo: true }, 'finish'],
  [{ verdict: 'approve', hasSeo: true }, 'finish'],
])('%j goes to %s', (progress, to) => {
  expect(routeOf({ ...DRAFTED, ...progress }).to).toBe(to)
})

test('a rewrite clears the stale edit and verdict, and only a rewrite counts', () => {
  expect(afterDraft({ ...DRAFTED, edit: 2, verdict: 'rewrite' }, 3)).toEqual({
    draft: 3,
    edit: null,
    verdict: null,
    rewrites: 1,
  })
  expect(afterDraft(START, 1).rewrites).toBe(0)
})

test('an editor who is never satisfied gets one rewrite, whatever the supervisor’s model says', async () => {
  const { handoffs, model, status, report } = await written((request) => {
    if (request.role === 'handoff') return { json: { why: 'Send it back to the writer.', to: 'writer' } }
    if (request.role !== 'editor') return undefined
    return { text: `**VERDICT:** Rewrite\nNOTE: Wrong angle.\n${tagged('article', request)[0]}` }
  })
  expect(handoffs.map(({ to }) => to)).toEqual(['researcher', 'writer', 'editor', 'writer', 'editor', 'seo', 'finish'])
  expect(
    model.requests.filter(({ role }) => role === 'article').map((request) => tagged('editor-demands', request)),
  ).toEqual([[], ['Wrong angle.']])
  expect(status).toBe('completed')
  expect(report.seo).toEqual({
    title: 'What the sources say',
    description: 'A look at the sources.',
    keywords: ['sources'],
    slug: 'what-the-sources-say',
  })
})

test('an edit is checked again, and an SEO line with a new figure is not used', async () => {
  const { report } = await written(({ role }) => {
    if (role === 'editor')
      return { text: 'VERDICT: approve\n# Fares\n\nA ticket costs 4 pounds [E1]. It was once 9 pounds [E1].' }
    return role === 'seo' ? { json: { title: 'Fares', description: 'Save 50% today', keywords: [] } } : undefined
  })
  expect(verdictsOf(report)).toEqual([
    ['A ticket costs 4 pounds.', 'supported'],
    ['It was once 9 pounds.', 'unchecked'],
  ])
  expect(report.citations).toMatchObject([{ quote: FARES['fares.txt'] }])
  expect(report.seo).toMatchObject({ description: 'A ticket costs 4 pounds.', keywords: ['fares'] })
})

test('an edit that loses the citations is set aside', async () => {
  const { report } = await written(({ role }) =>
    role === 'editor' ? { text: 'VERDICT: approve\n# Fares\n\nTickets are cheap.' } : undefined,
  )
  expect(report.citations).toHaveLength(1)
  expect(report.title).toBe('What the sources say')
})

test('from a report it needs no researcher’s call, and with no model it is quotes', async () => {
  const model = await startModel()
  const footnote = openFootnote({ env: model.env })
  const folder = makeFolder(FARES)
  const task = { ...ARTICLE, fromReport: true }
  await expect(footnote.start(TOPIC, { task, folder })).rejects.toThrow(/no finished report/)
  const { threadId } = await footnote.research(TOPIC, { folder })
  const asked = model.requests.length
  const { report } = await footnote.research(TOPIC, { threadId, folder, task })
  expect(new Set(model.requests.slice(asked).map(({ role }) => role))).toEqual(
    new Set(['handoff', 'article', 'judge', 'editor', 'seo']),
  )
  expect(report.notes).toEqual([])

  const quotes = await openFootnote().research(TOPIC, { task: ARTICLE, folder })
  expect(quotes.report).toMatchObject({
    writtenBy: null,
    seo: { slug: 'the-ferry-fare', description: FARES['fares.txt'] },
  })
})

test.each([
  ['  Ça coûte 4 £ — l’été à Łódź?! ', 'ca-coute-4-lete-a-lodz'],
  ['Straße/../Đà Nẵng', 'strasse-da-nang'],
  ['フェリーの運賃 2024', 'フェリーの運賃-2024'],
  ['???', 'article'],
  ['word '.repeat(30), 'word-'.repeat(12).slice(0, -1)],
])('the slug of %j', (title, slug) => {
  expect(slugOf(title)).toBe(slug)
})
