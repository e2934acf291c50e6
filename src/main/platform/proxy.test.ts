import { expect, test } from 'vitest'
import { proxyFromPac, proxyFromVariables } from './node-fetch'

const ENV = { HTTPS_PROXY: 'secure.test:3128', http_proxy: 'http://plain.test', NO_PROXY: '.corp.test, wiki.test:8080' }

test.each([
  ['https://example.org/', 'http://secure.test:3128'],
  ['http://example.org/', 'http://plain.test'],
  ['https://docs.corp.test/', null],
  ['https://notcorp.test/', 'http://secure.test:3128'],
  ['http://wiki.test:8080/', null],
  ['http://wiki.test/', 'http://plain.test'],
  ['http://localhost:8888/', null],
])('%s goes through %s', (url, proxy) => {
  expect(proxyFromVariables(ENV, url)).toBe(proxy)
})

test.each([
  ['DIRECT', null],
  ['PROXY cache.test:3128;DIRECT', 'http://cache.test:3128'],
  ['SOCKS5 cache.test:1080', 'socks5://cache.test:1080'],
])('the system’s answer %s means %s', (answer, proxy) => {
  expect(proxyFromPac(answer)).toBe(proxy)
})
