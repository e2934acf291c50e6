import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { loginPathOf } from './login-path'

test('an app that no terminal started learns the PATH from the shell, whatever else that prints', async ({ skip }) => {
  skip(process.platform === 'win32', 'Windows has no login shell.')
  const HOME = makeFolder({ '.profile': 'printf "Welcome back"; export PATH="/opt/tools/bin:$PATH"' })
  expect(await loginPathOf({ HOME, SHELL: '/bin/sh', PATH: '/usr/bin:/bin' }, 'darwin')).toMatch(/^\/opt\/tools\/bin:/)
})

test.each([
  ['a terminal started it', { SHELL: '/bin/sh', TERM: 'xterm' }, 'darwin'],
  ['it runs on Windows', { SHELL: '/bin/sh' }, 'win32'],
  ['the shell is gone', { SHELL: '/no/such/shell' }, 'linux'],
] as const)('its own PATH serves where %s', async (_, variables, platform) => {
  expect(await loginPathOf(variables, platform)).toBeNull()
})
