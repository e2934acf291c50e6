import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { fingerprintSources } from './build.js'
import { verifiedArchive } from './electron-conda.js'
import { withLock } from './lock.js'
import { satisfies } from './packages.js'

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'footnote-set-up-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

test('packages are installed again only when a wanted one is missing or of another version', () => {
  const wanted = { '': {}, a: { version: '1' }, other: { version: '1', optional: true } }
  expect(satisfies({ a: { version: '1' } }, wanted)).toBe(true)
  expect(satisfies({}, wanted)).toBe(false)
  expect(satisfies({ a: { version: '2' } }, wanted)).toBe(false)
  expect(satisfies({ a: { version: '1' }, other: { version: '2' } }, wanted)).toBe(false)
  expect(satisfies({}, { dropped: { version: '1', optional: true, hasInstallScript: true } })).toBe(false)
})

test('the lockfile names no registry, and serves macOS and Windows wherever it serves Linux', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'))
  expect(Object.values(packages).filter((entry) => 'resolved' in entry)).toEqual([])
  const binaries = Object.values(packages)
    .flatMap((entry) => Object.keys(entry.optionalDependencies ?? {}))
    .filter((name) => /darwin|win32/.test(name))
  expect(binaries.length).toBeGreaterThan(0)
  expect(binaries.filter((name) => !Object.keys(packages).some((path) => path.endsWith(name)))).toEqual([])
})

test('a changed source calls for a build, and a changed test does not', () => {
  const root = temporaryFolder()
  for (const folder of ['src/main', 'scripts']) mkdirSync(join(root, folder), { recursive: true })
  for (const file of [
    'electron.vite.config.ts',
    'scripts/workspace-chunks.js',
    'tsconfig.json',
    'package.json',
    'package-lock.json',
  ]) {
    writeFileSync(join(root, file), '')
  }
  writeFileSync(join(root, 'src/main/a.ts'), 'one')
  const built = fingerprintSources(root)

  writeFileSync(join(root, 'src/main/a.test.ts'), 'test')
  expect(fingerprintSources(root)).toBe(built)
  writeFileSync(join(root, 'src/main/a.ts'), 'two')
  expect(fingerprintSources(root)).not.toBe(built)
})

test('an archive without the pinned checksum is refused', () => {
  const downloads = temporaryFolder()
  expect(() => verifiedArchive(downloads)).toThrow('pinned checksum')
  writeFileSync(join(downloads, 'pgadmin4-desktop-9.11-h123220d_1.conda'), 'something else')
  expect(() => verifiedArchive(downloads)).toThrow('pinned checksum')
})

test('two set-ups take turns', async () => {
  const lock = join(temporaryFolder(), 'lock')
  const order = []
  const work = async () => {
    order.push('start')
    await nextTurn()
    order.push('end')
  }
  await Promise.all([withLock(lock, work), withLock(lock, work)])
  expect(order).toEqual(['start', 'end', 'start', 'end'])
})

test('the lock of a killed set-up is taken over', async () => {
  const lock = join(temporaryFolder(), 'lock')
  writeFileSync(lock, String(spawnSync(process.execPath, ['--version']).pid))
  expect(await withLock(lock, () => 'done')).toBe('done')
})
