import { expect, test } from 'vitest'
import { isPublicAddress, requirePublic, vet } from './policy'

test.each([
  '0.0.0.0',
  '10.1.2.3',
  '100.64.0.1',
  '127.0.0.2',
  '169.254.1.1',
  '172.16.0.1',
  '192.168.1.1',
  '224.0.0.1',
  '::',
  '::1',
  'fe80::1',
  'fd00::1',
  'ff02::1',
  '::ffff:10.0.0.1',
  '::a00:1',
  '64:ff9b::a00:1',
  '2002:a00:1::',
])('%s is not public', (address) => {
  expect(isPublicAddress(address)).toBe(false)
})

test.each(['93.184.216.34', '2606:2800:220:1::1', '64:ff9b::5db8:d822'])('%s is public', (address) => {
  expect(isPublicAddress(address)).toBe(true)
})

test('one private address among public ones refuses the name', () => {
  const addresses = ['93.184.216.34', '10.0.0.1'].map((address) => ({ address, family: 4 }))
  expect(() => requirePublic('mixed.test', addresses)).toThrow('private network')
})

test.each([
  ['file:///notes.txt', 'Only http and https'],
  ['https://user:secret@example.org/', 'user name or password'],
  ['http://2130706433/', 'private network'],
  ['http://0x7f.1/', 'private network'],
  ['http://[::ffff:127.0.0.1]/', 'private network'],
  ['example.org', 'not a valid'],
])('%s is refused', (url, reason) => {
  expect(() => vet(url, [])).toThrow(reason)
})

test.each([
  ['wiki.test', 'http://wiki.test:8080/', 'anywhere'],
  ['wiki.test:8080', 'http://wiki.test:8080/', 'anywhere'],
  ['wiki.test:443', 'https://wiki.test/', 'anywhere'],
  ['::1', 'http://[::1]:8080/', 'anywhere'],
  ['wiki.test:8080', 'http://wiki.test:9090/', 'public'],
  ['wiki.test', 'http://other.wiki.test/', 'public'],
])('allowing %s lets %s reach %s', (entry, url, reach) => {
  expect(vet(url, [entry]).reach).toBe(reach)
})
