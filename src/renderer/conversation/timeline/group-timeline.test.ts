import { expect, test } from 'vitest'
import type { Agent, Step } from '@shared/runs/events'
import type { StepEntry } from '@shared/runs/view'
import { groupTimeline, startOfLiveWork } from './group-timeline'

function step(id: string, agent: Agent, parent: string | null = null, state: Step['state'] = 'done'): StepEntry {
  return { type: 'step', step: { id, agent, parent, state, label: id, detail: null }, progress: null }
}

const steering = { type: 'steering', text: 'Costs too' } as const

test('researchers sent out together are one round, and each lane holds all that is under it', () => {
  const [query, page, passage] = [step('query', 'web', 'a'), step('page', 'web', 'query'), step('p', 'analyst', 'b')]
  const [plan, review, a, b, c] = [
    step('plan', 'orchestrator'),
    step('review', 'orchestrator'),
    step('a', 'web'),
    step('b', 'analyst'),
    step('c', 'web'),
  ]
  expect(groupTimeline([plan, a, query, b, steering, passage, page, review, c])).toEqual([
    { ...plan, parts: [] },
    {
      type: 'round',
      lanes: [
        { ...a, parts: [query, page] },
        { ...b, parts: [passage] },
      ],
    },
    steering,
    { ...review, parts: [] },
    { type: 'round', lanes: [{ ...c, parts: [] }] },
  ])
})

test('live work starts at what is running, or else at the latest step', () => {
  const written = step('write', 'writer')
  expect(startOfLiveWork(groupTimeline([written, step('a', 'web', null, 'running'), step('x', 'critic')]))).toBe(1)
  expect(startOfLiveWork(groupTimeline([written, step('x', 'critic'), steering]))).toBe(1)
})
