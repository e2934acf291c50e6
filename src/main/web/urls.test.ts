import { expect, test } from 'vitest'
import { canonicalUrl, urlsIn } from './urls'

test.each([
  ['HTTPS://Example.org:443/a?utm_source=x&id=a%20b&fbclid=1#top', 'https://example.org/a?id=a%20b'],
  ['https://example.org/a?gclid=1', 'https://example.org/a'],
  ['https://example.org/a?ref=main&page', 'https://example.org/a?ref=main&page'],
  ['not a url', 'not a url'],
])('%s is canonically %s', (url, canonical) => {
  expect(canonicalUrl(url)).toBe(canonical)
})

test('finds the addresses in a question without its punctuation', () => {
  const question = `Compare https://example.org/a, [https://example.org/b](https://example.org/b) and
    (https://example.org/Crane_(machine)). Is "https://example.org/a#x" right? 见https://example.org/c。 http://`
  expect(urlsIn(question)).toEqual(['a', 'b', 'Crane_(machine)', 'c'].map((path) => `https://example.org/${path}`))
})
