import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { RunLocks } from './run-locks'

test('a run has one owner until it is released', () => {
  const locks = new RunLocks(makeFolder())
  const lock = locks.acquire('run', 0)
  expect(lock).not.toBeNull()
  expect(locks.acquire('run', 0)).toBeNull()
  lock?.release()

  const next = locks.acquire('run', 0)
  expect(next).not.toBeNull()
  next?.release()
})

test('a killed owner’s lock is free at once', async () => {
  const folder = makeFolder()
  const hold = `globalThis.db = new (require('better-sqlite3'))(process.argv[1]).exec('BEGIN EXCLUSIVE')
                console.log('held'); process.stdin.resume()`
  const owner = spawn(process.execPath, ['-e', hold, join(folder, 'run')])
  await once(owner.stdout, 'data')
  const locks = new RunLocks(folder)
  expect(locks.acquire('run', 0)).toBeNull()

  owner.kill('SIGKILL')
  await once(owner, 'exit')
  const lock = locks.acquire('run', 0)
  expect(lock).not.toBeNull()
  lock?.release()
})
