import { expect } from '@playwright/test'
import { API_KEY } from '../testing/scripted-model'
import { test } from './support/cli-fixtures'
import { NOTES, QUESTION } from './support/documents'

const RESEARCH = ['research', QUESTION, '--folder', 'notes', '--no-web']

test('a cap is checked, shown with the estimate, changed on resume and kept', async ({ cli, model }) => {
  cli.env.FOOTNOTE_MODEL = 'openai:gpt-4o'
  cli.write('notes/harvest.md', NOTES['harvest.md'])
  for (const wrong of ['--max-cost=0', '--max-cost=1,50', '--max-tokens=1.5']) {
    expect((await cli.run(...RESEARCH, wrong)).status, wrong).toBe(2)
  }
  expect(model.requests).toEqual([])

  const waiting = await cli.run(...RESEARCH, '--max-cost', '2', '--max-tokens', 'none')
  expect(waiting.status, waiting.stderr).toBe(3)
  expect(waiting.stdout).toMatch(/About [\d,–]+ tokens · \$.+ · Capped at \$2\.00/)

  const [{ threadId }] = await cli.json(0, 'threads')
  const { status, stdout, stderr } = await cli.run('resume', threadId, '--yes', '--max-cost', '0.02', '--json')
  expect(status, stderr).toBe(0)
  expect(stderr).toMatch(/\d+ calls · [\d,]+ tokens · \$0\.0\d+ · .+ s\n$/)
  const result = JSON.parse(stdout)
  expect(result.status).toBe('partial')
  expect(result.metrics.costUsd).toBeGreaterThan(0)
  expect(result.metrics.costUsd).toBeLessThanOrEqual(0.02)
  expect(result.usage).toContainEqual(expect.objectContaining({ agent: 'orchestrator', failures: 0 }))
})

test('doctor tests the active chain, shows no key, and fails only if no model answers', async ({ cli, provider }) => {
  const healthy = await cli.run('doctor')
  expect(healthy.status, healthy.stdout).toBe(0)
  expect(healthy.stdout).toContain('✓ openai:scripted')
  expect(healthy.stdout).toContain(cli.env.FOOTNOTE_HOME)
  expect(healthy.stdout).not.toContain(API_KEY)
  expect(provider.requests).toEqual(Array(3).fill('POST /v1/chat/completions'))

  cli.env.OPENAI_API_KEY = 'sk-wrong-0123456789'
  const refused = await cli.json(1, 'doctor')
  expect(refused).toMatchObject({ ok: false, chain: [{ model: 'scripted', ok: false }], search: { engines: [] } })
  expect(refused.providers).toContainEqual(expect.objectContaining({ id: 'anthropic', state: 'unset' }))
  expect(JSON.stringify(refused)).not.toContain('sk-wrong-0123456789')

  cli.env.FOOTNOTE_MODEL = 'none'
  expect(await cli.json(0, 'doctor')).toMatchObject({ ok: true, chain: [] })
  expect(provider.requests).toHaveLength(4)
})
