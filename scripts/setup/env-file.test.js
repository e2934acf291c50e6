import { resolve } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { takeEnvOption } from './env-file.js'

afterEach(() => vi.unstubAllEnvs())

test.each([[['--env', 'mine.env']], [['--env=mine.env']]])('%j names the file, and is not passed on', (option) => {
  vi.stubEnv('FOOTNOTE_ENV', '')
  expect(takeEnvOption(['--port', '1', ...option, '--tunnel'], '/typed')).toEqual(['--port', '1', '--tunnel'])
  expect(process.env.FOOTNOTE_ENV).toBe(resolve('/typed', 'mine.env'))
})

test('--env without a file is refused', () => {
  expect(() => takeEnvOption(['--env'], '/typed')).toThrow('needs a file')
})
