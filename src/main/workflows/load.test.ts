import { expect, test } from 'vitest'
import { RUN_KINDS } from '@shared/runs/tasks'
import { loadGraph } from './load'

test.each(RUN_KINDS)('workflows/%s/graph.ts exports a `graph` that can branch where it says', async (kind) => {
  const { build, branchesFrom = '__start__' } = await loadGraph(kind)
  const { nodes } = await build().getGraphAsync()
  expect(Object.keys(nodes)).toContain(branchesFrom)
})
