import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import type { Seo } from '@shared/article/kind'
import { HOSTILE, prepared, reportCiting } from '@testing/export'
import { render, renderText } from './markdown'

const articleOf = (seo: Seo) => prepared({ ...reportCiting([{}]), seo })
const LOOK_LIKE_YAML = [
  'no',
  'null',
  '2024',
  '2024-01-01',
  '1e3',
  '',
  'a: b # c',
  '*a',
  '\n---\nslug: x',
  '\\',
  '\u0085',
]

test('whatever the SEO package says comes back as the same strings, in YAML 1.1 and 1.2', async () => {
  const text = fc.oneof(fc.constantFrom(...HOSTILE, ...LOOK_LIKE_YAML), fc.string({ unit: 'binary' }), fc.string())
  const seos = fc.record({ title: text, description: text, keywords: fc.array(text), slug: text })
  await fc.assert(
    fc.property(seos, (seo) => {
      const article = articleOf(seo)
      const [, yaml = '', rest] = /^---\n(.*?)\n---\n\n(.*)$/s.exec(render(article)) ?? []
      for (const version of ['1.1', '1.2'] as const) expect(parse(yaml, { version })).toEqual(article.seo)
      expect(yaml).not.toMatch(/<|\][(:]/)
      expect(rest).toBe(renderText(article))
    }),
    { seed: 7 },
  )
})
