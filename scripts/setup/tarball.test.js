import { readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { expect, test } from 'vitest'

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))

function isPacked(path) {
  const matches = (pattern) => path.startsWith(`${pattern}/`) || posix.matchesGlob(path, pattern)
  return manifest.files.some(matches) && !manifest.files.some((entry) => entry[0] === '!' && matches(entry.slice(1)))
}

/** Every module that `entry` imports, however indirectly: files by their paths, and packages by their names. */
function importedBy(entry) {
  const files = new Set([entry])
  const packages = new Set()
  for (const file of files) {
    const code = readFileSync(file, 'utf8').replace(/\/\*\*[^]*?\*\//g, '')
    for (const [, name] of code.matchAll(/(?:from |import[ (])'([^']+)'/g)) {
      if (name.startsWith('.')) files.add(posix.join(posix.dirname(file), name))
      else if (!isBuiltin(name)) packages.add(name)
    }
  }
  return { files: [...files], packages: [...packages] }
}

test('the tarball holds all that the launcher imports and opens', () => {
  const { files, packages } = importedBy(manifest.bin.footnote)
  expect(files).toContain('scripts/setup/electron-conda.js')
  const opened = [manifest.main, 'out/main/cli.js', 'resources/sample/sample.json']
  expect([...files, ...opened].filter((path) => !isPacked(path))).toEqual([])
  expect(packages.filter((name) => !(name in manifest.dependencies))).toEqual([])
})

test('the tarball holds no source, by which the launcher knows a checkout, and no test', () => {
  expect(['src/main/index.ts', 'scripts/setup/tarball.test.js', '.env'].filter(isPacked)).toEqual([])
})

test('each CUDA build of node-llama-cpp is displaced by a stand-in of the very version that it asks for', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'))
  const builds = Object.entries(packages['node_modules/node-llama-cpp'].optionalDependencies)
  const cuda = builds.filter(([name]) => name.includes('cuda'))
  expect(cuda.length).toBeGreaterThan(0)
  for (const [name, version] of cuda) {
    expect(manifest.optionalDependencies[name]).toBe(`npm:@node-llama-cpp/linux-riscv64@${version}`)
  }
})
