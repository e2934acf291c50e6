import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { digestOfFile } from './files'

test.each([0, 1, 2 ** 20, 2 ** 21 + 7])('the digest of a file of %i bytes is the SHA-256 of them all', async (size) => {
  const [path, bytes] = [join(makeFolder(), 'file'), Buffer.alloc(size, 'Footnote!')]
  writeFileSync(path, bytes)
  expect(await digestOfFile(path)).toBe(createHash('sha256').update(bytes).digest('hex'))
})
