import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { RunEvent } from './events'
import { foldAll, foldRun } from './fold'
import { EMPTY_RUN } from './view'

const event: fc.Arbitrary<RunEvent> = fc.oneof(
  fc.constant({ type: 'steered' as const, text: 'Go on' }),
  fc.constant({ type: 'hurried' as const }),
  fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.string()).map(([id, label]) => ({
    type: 'step' as const,
    step: { id, label, agent: 'web' as const, state: 'done' as const, detail: null, parent: null },
  })),
)

test('folding many messages at once gives what folding each does, and leaves the earlier view alone', async () => {
  const property = fc.property(fc.array(event, { size: 'medium' }), fc.nat(20), (events, cut) => {
    const messages = events.map((each, index) => ({
      seq: index + 1,
      at: new Date(index * 1000).toISOString(),
      event: each,
    }))
    const earlier = foldAll(messages.slice(0, cut))
    expect(foldAll(messages, earlier)).toEqual(messages.reduce(foldRun, EMPTY_RUN))
    expect(earlier).toEqual(messages.slice(0, cut).reduce(foldRun, EMPTY_RUN))
  })
  await fc.assert(property, { seed: 1 })
})
