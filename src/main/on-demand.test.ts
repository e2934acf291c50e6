import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

const SLOW =
  /^(@langchain|@modelcontextprotocol|@anthropic-ai|@pydantic|mdast|micromark|undici|docx|katex|tldts|linkedom|@napi-rs|@observablehq|aglfn)/
const STATIC_IMPORT = /^(?:import|export) (?!type )[^'=(]*? from '([^']+)'/gm

/** Each import of a package that loads with `entry`, and the way to it. */
function packagesLoadedWith(entry: string) {
  const routes = new Map([[join(import.meta.dirname, entry), entry]])
  const packages: { name: string; route: string }[] = []
  for (const [file, route] of routes) {
    for (const [, name] of readFileSync(file, 'utf8').matchAll(STATIC_IMPORT)) {
      const stem = name.startsWith('.')
        ? join(dirname(file), name)
        : name.startsWith('@shared/') && join(import.meta.dirname, '..', name.slice(1))
      const target = stem && ['.ts', '/index.ts'].map((end) => stem + end).find(existsSync)
      if (!target) packages.push({ name, route })
      else if (!routes.has(target)) routes.set(target, `${route} → ${name}`)
    }
  }
  return packages
}

test('the window appears before any schema is built but that of its own place', () => {
  const schemasOf = (entry: string) =>
    packagesLoadedWith(entry).flatMap(({ name, route }) => (name === 'zod' ? route : []))
  expect(schemasOf('index.ts')).toEqual([])
  expect(schemasOf('frontends/desktop/main-window.ts')).toEqual(['frontends/desktop/main-window.ts → ./window-state'])
})

test('the window opens its workspace without loading the graphs, MCP, the web or the exporters', () => {
  const packages = packagesLoadedWith('workspace/open.ts')
  expect(packages.map(({ name }) => name)).toContain('better-sqlite3')
  expect(packages.filter(({ name }) => SLOW.test(name))).toEqual([])
})
