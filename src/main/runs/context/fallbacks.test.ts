import { expect, test } from 'vitest'
import { claimsIn, verdict } from '@testing/cooperative-model'
import { ASK } from '@testing/driver'
import type { Script } from '@testing/scripted-model'
import { QUESTION } from '@testing/small-world'
import { setUpTeam } from '@testing/team'

const error = (status: number, message: string) => ({ error: { status, body: { error: { message } } } })

async function runWith(script: Script, options = {}) {
  const { footnote, folder, model } = await setUpTeam()
  model.script = script
  const { runId } = await footnote.start(QUESTION, { folder, ...options })
  const run = await footnote.finish(runId)
  const failed = run.timeline.flatMap(({ step }) => (step?.state === 'failed' ? `${step.label}: ${step.detail}` : []))
  return { ...run, failed }
}

test.each([
  ...['clarify', 'brief', 'supervisor', 'analyst', 'writer', 'judge', 'critic'].map((role) => [role, undefined]),
  ['ask', ASK],
])('a refusal of the %s shows in the timeline in the provider’s words', async (refused, task) => {
  const { failed, report } = await runWith(
    ({ role }) => (role === refused ? error(400, 'Not on Tuesdays') : undefined),
    { task },
  )
  expect(failed).toContainEqual(expect.stringMatching(/^Went on without the model’s reply: .*“Not on Tuesdays”/))
  expect(report.citations).not.toEqual([])
})

test('a reply that is not the JSON asked for shows there too, and so does each retry', async () => {
  let failures = 2
  const { failed } = await runWith(({ role }) => {
    if (role === 'brief' && failures-- > 0) return error(503, 'Overloaded')
    return role === 'supervisor' ? { text: 'I would rather not.' } : undefined
  })
  expect(failed).toEqual([
    ...Array(2).fill(expect.stringMatching(/^Trying openai:scripted again.*HTTP 503.*Overloaded/)),
    // Once in each round.
    ...Array(2).fill(expect.stringContaining('“I would rather not.”')),
  ])
})

test('findings that were cut off before the first are not taken for there being none', async () => {
  const cutOff = { text: '{"findings": [', finishReason: 'length' }
  const { report } = await runWith(({ role }) => (role === 'analyst' || role === 'conclude' ? cutOff : undefined))
  expect(report.citations).not.toEqual([])
})

const ARTICLE = { kind: 'article', audience: 'anyone', tone: 'plain', length: 'short', fromReport: false }

test.each([
  ['report', undefined],
  ['article', ARTICLE],
  ['answer', ASK],
])('the evidence is quoted in place of the %s that cites none of it, or none once repaired', async (_, task) => {
  for (const text of ['# Tides\n\nIt cost a fortune [E99].', '# Tides\n\nIt cost 77 billion [E1].']) {
    const { report, status } = await runWith(
      (request) => {
        if (['writer', 'article', 'ask'].includes(request.role)) return { text }
        if (request.role === 'repair')
          return { json: { repairs: text.includes('E99') ? [] : [{ id: 1, text: 'That is hard to say [A].' }] } }
        if (request.role === 'judge')
          return { json: { verdicts: claimsIn(request).map(({ id }) => verdict(id, 'analysis')) } }
        return undefined
      },
      { task },
    )
    expect([status, report.writtenBy, report.citations.length > 0]).toEqual(['partial', null, true])
    expect(report.notes.join()).toMatch(/shown as quotes, because/)
  }
})
