import { expect, test } from 'vitest'
import { describeDestination } from './provider'

test.each([
  [undefined, 'go to localhost:1234, which is on this computer'],
  ['http://[::1]:8080/v1', 'go to [::1]:8080, which is on this computer'],
  ['http://192.168.1.20:8080/v1', 'leave this computer, for 192.168.1.20:8080'],
  ['https://127.0.0.1.example.org/v1', 'leave this computer'],
  ['localhost:80', 'are sent to its server'],
])('with %s typed, the sources %s', (typed, words) => {
  expect(describeDestination({ id: 'lmstudio', kind: 'server', address: 'http://localhost:1234/v1' }, typed)).toContain(
    words,
  )
})
