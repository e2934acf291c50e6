import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { FolderWatcher } from './watcher'

test('writing to a data folder within the watched one is no change', async () => {
  const folder = makeFolder({ 'Footnote/footnote.db': '' })
  const dataFolder = join(folder, 'Footnote')
  const onChange = vi.fn()
  const watcher = new FolderWatcher({ path: folder, dataFolder }, onChange)
  onTestFinished(() => watcher.close())
  watcher.afterScan(true)
  await expect.poll(() => onChange, { timeout: 10_000 }).toHaveBeenCalledOnce()

  writeFileSync(join(dataFolder, 'footnote.db'), 'written')
  await sleep(650)
  expect(onChange).toHaveBeenCalledOnce()
  writeFileSync(join(folder, 'notes.txt'), 'written')
  await expect.poll(() => onChange, { timeout: 10_000 }).toHaveBeenCalledTimes(2)
})

test('after a failure it looks again soon, with no change to prompt it', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const onChange = vi.fn()
  new FolderWatcher({ path: 'folder', dataFolder: 'data' }, onChange).afterScan(false)
  vi.advanceTimersByTime(15_000)
  expect(onChange).toHaveBeenCalledOnce()
})
