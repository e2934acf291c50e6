import { createHash } from 'node:crypto'
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { digestOfFile, writeUserFile } from './files'

test('files that are written into one folder at once each get their own content, and nothing else is left', async () => {
  const [folder, names] = [makeFolder(), ['a.md', 'b.md', 'c.md']]
  await Promise.all(names.map((name) => writeUserFile(join(folder, name), name)))
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(names)
})

test.each([0, 1, 2 ** 20, 2 ** 21 + 7])('the digest of a file of %i bytes is the SHA-256 of them all', async (size) => {
  const [path, bytes] = [join(makeFolder(), 'file'), Buffer.alloc(size, 'Footnote!')]
  writeFileSync(path, bytes)
  expect(await digestOfFile(path)).toBe(createHash('sha256').update(bytes).digest('hex'))
})

test.skipIf(process.platform === 'win32')(
  'a file that is written through a link keeps its link and permissions',
  async () => {
    const folder = makeFolder({ 'shared.md': 'old' })
    const [path, link] = [join(folder, 'shared.md'), join(folder, 'link.md')]
    chmodSync(path, 0o666)
    symlinkSync(path, link)
    await writeUserFile(link, 'new')
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['new', 0o666])
  },
)
