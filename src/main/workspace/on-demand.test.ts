import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect, test } from 'vitest'

const SLOW =
  /^(@langchain|@modelcontextprotocol|@anthropic-ai|@pydantic|mdast|micromark|undici|docx|katex|tldts|linkedom|@napi-rs)/
const STATIC_IMPORT = /^(?:import|export) (?!type )[^'=(]*? from '([^']+)'/gm

test('the window opens its workspace without loading the graphs, MCP, the web or the exporters', () => {
  const routes = new Map([[join(import.meta.dirname, 'open.ts'), 'open']])
  const slow: string[] = []
  for (const [file, route] of routes) {
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(STATIC_IMPORT)) {
      if (SLOW.test(specifier!)) slow.push(`${route} → ${specifier}`)
      if (!specifier!.startsWith('.')) continue
      const target = ['.ts', '/index.ts'].map((end) => join(dirname(file), specifier + end)).find(existsSync)!
      if (!routes.has(target)) routes.set(target, `${route} → ${relative(join(import.meta.dirname, '..'), target)}`)
    }
  }
  expect(routes.size).toBeGreaterThan(30)
  expect(slow).toEqual([])
})
