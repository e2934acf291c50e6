import { expect, test } from 'vitest'
import { ASK } from '@testing/driver'
import { makeFolder, openFootnote } from '@testing/workspace'

test('a thread knows its report, its depth and its latest brief’s leave to share, whatever was asked since', async () => {
  const footnote = openFootnote()
  const folder = makeFolder({ 'fares.txt': 'The ferry fare is 4 pounds.' })
  const { threadId } = await footnote.research('2 + 2', { task: ASK })
  const thread = () => footnote.workspace.call('getThread', { threadId })
  expect(await thread()).toMatchObject({ hasResult: true, reportRunId: null, sharesDocuments: false })

  for (const shareDocuments of [true, false]) {
    const { runId } = await footnote.start('The ferry fare', { threadId, folder, depth: 'deep' })
    await footnote.reply(runId, { kind: 'approve', brief: { goal: 'The ferry fare', questions: [] }, shareDocuments })
    await footnote.finish(runId)
    await footnote.watch(runId)
    await footnote.watch((await footnote.start('2 + 2', { threadId, task: ASK })).runId)
    expect(await thread()).toMatchObject({
      reportRunId: runId,
      depth: 'deep',
      task: ASK,
      sharesDocuments: shareDocuments,
    })
  }
})
